// A server, a browser, and ways to look at a page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const TARGET = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const BACKENDS = ["webgpu", "webgl"];
/** How the library names each in an adapter's description. */
export const BACKEND_NAMES = { webgpu: "webgpu", webgl: "gl" };
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "kineograph-web-"));

const QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
/** With fewer of these, WebGPU has no adapter or loses its device at once. */
export const SOFTWARE_WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

// Neither is at the server's root, as on most hosts.
const FOLDERS = { site: path.join(TARGET, "web"), examples: path.join(TARGET, "web-build/examples"), scratch };
const server = http.createServer((request, response) => {
  const [, folder, ...rest] = new URL(request.url, "http://localhost").pathname.split("/").map(decodeURIComponent);
  fs.readFile(path.join(FOLDERS[folder] ?? scratch, ...rest), (error, bytes) => {
    const type = TYPES[path.extname(rest.at(-1) ?? "")] ?? "application/octet-stream";
    response.writeHead(error ? 404 : 200, { "content-type": type }).end(bytes);
  });
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const origin = `http://127.0.0.1:${server.address().port}`;

const browsers = new Map();
after(async () => {
  for (const browser of browsers.values()) await browser.close();
  server.close();
  fs.rmSync(scratch, { recursive: true });
});

async function launch(flags) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  if (!browsers.has(flags.join())) browsers.set(flags.join(), await chromium.launch({ executablePath, args: [...QUIET, ...flags] }));
  return browsers.get(flags.join());
}

/**
 * Runs `use` on a page. It fails if the console says anything that does not match `expected`, or if the page sends
 * anything but a plain request for a file of its own server.
 */
export async function withPage(url, { flags = SOFTWARE_WEBGPU, setUp, expected, ...options }, use) {
  const context = await (await launch(flags)).newContext({ viewport: { width: 800, height: 600 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  const noise = [];
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(String(error)));
  // Playwright catches file dialogs only while something listens, and starts to some time after the listener is added.
  page.on("filechooser", () => {});
  page.on("request", (request) => {
    if (!request.url().startsWith(`${origin}/`) || request.method() !== "GET") noise.push(`${request.method()} ${request.url()}`);
  });
  try {
    await setUp?.(page);
    await page.goto(`${origin}/${url}`);
    await use(page);
  } catch (error) {
    throw new Error(`${error.message}\nThe console said: ${JSON.stringify(noise)}`, { cause: error });
  } finally {
    await context.close();
  }
  // Chromium says the second about the test's own screenshots.
  assert.deepEqual(noise.filter((line) => !expected?.test(line) && !line.includes("GPU stall due to ReadPixels")), []);
}

/** Retries `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/**
 * Stops the page's clock at zero. `runFrames` then moves it, one step in each frame. With `holdsFrames`, those are the
 * only frames after the first.
 */
export async function stopClock(page, holdsFrames = false) {
  await page.addInitScript((holdsFrames) => {
    const request = requestAnimationFrame;
    let now = 0;
    window.frameTimes = [];
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => request(async (time) => {
      while (holdsFrames && window.frameTimes.length === 0 && document.querySelector("canvas[data-frame]")) await new Promise(request);
      now = window.frameTimes.shift() ?? now;
      callback(time);
    });
  }, holdsFrames);
}

export async function runFrames(page, milliseconds) {
  await page.evaluate((times) => window.frameTimes.push(...times), milliseconds);
  await page.waitForFunction(() => window.frameTimes.length === 0, null, { polling: 50 });
}

/** Makes the site's canvas cover the page, so that a screenshot is the scene's picture. */
export async function fillPage(page) {
  const css = fs.readFileSync(path.join(FOLDERS.site, "style.css"), "utf8");
  await page.route("**/style.css", (route) => route.fulfill({ contentType: "text/css", body: `${css} .stage canvas { position: fixed; z-index: 1 }` }));
}

export async function screenshot(page) {
  return PNG.sync.read(await page.screenshot());
}

export function pixel({ data, width }, x, y) {
  return [...data.subarray((y * width + x) * 4).subarray(0, 3)];
}

export function solidPng(file, side, [red, green, blue]) {
  const image = new PNG({ width: side, height: side });
  image.data.fill(Buffer.from([red, green, blue, 255]));
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, PNG.sync.write(image));
  return file;
}

/**
 * What the desktop program draws with these arguments. It runs on Chromium's own Vulkan driver, SwiftShader, because
 * Mesa's places vertices more finely, and so differs along the edges of turned sprites.
 */
export function nativePicture(args) {
  const driver = process.env.SWIFTSHADER_ICD ?? "/usr/lib/chromium/vk_swiftshader_icd.json";
  const env = { ...process.env, WGPU_BACKEND: "vulkan", VK_ICD_FILENAMES: driver };
  const file = path.join(scratch, "native.png");
  const flags = [...args, "--capture", file, "--force"];
  execFileSync(path.join(TARGET, "debug/kineograph"), flags, { cwd: ROOT, env, stdio: "pipe" });
  return PNG.sync.read(fs.readFileSync(file));
}

/** Returns the largest difference in any channel. If it is over 4, both pictures are saved and the test fails. */
export function assertAlike(name, seen, expected) {
  assert.deepEqual([seen.width, seen.height], [expected.width, expected.height]);
  const errors = seen.data.map((value, index) => Math.abs(value - expected.data[index]));
  const worst = errors.reduce((a, b) => Math.max(a, b));
  if (worst > 4) {
    const stem = path.join(TARGET, "web-build", name.replaceAll(" ", "-"));
    fs.writeFileSync(`${stem}.browser.png`, PNG.sync.write(seen));
    fs.writeFileSync(`${stem}.native.png`, PNG.sync.write(expected));
    assert.fail(`${errors.filter((error) => error > 4).length} values differ by over 4, and one by ${worst}; see ${stem}.*.png`);
  }
  return worst;
}
