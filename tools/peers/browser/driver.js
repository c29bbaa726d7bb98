// Keeps one headless Chromium open for chromium.py. Each line of input is a request to measure a program, in JSON, and
// each line of output is its result, an error, or that it timed out.
//
//     node driver.js SHEETS_FOLDER [BENCH.js]

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

import { chromium } from "playwright-core";

import { serve } from "./server.js";

/**
 * @typedef {object} Request
 * @property {string} program
 * @property {"busy" | "drift" | "tiles"} workload
 * @property {boolean} webgpu
 * @property {string} sheet
 * @property {number} sprites
 * @property {number} zoom
 * @property {number} frames
 * @property {string | null} capture Where to save the last frame.
 * @property {number} seconds The time limit.
 */

const QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const ANGLE_BACKEND = process.env.ANGLE_BACKEND ?? "swiftshader";
const GRAPHICS = [
  `--use-angle=${ANGLE_BACKEND}`,
  "--enable-unsafe-webgpu",
  ...(ANGLE_BACKEND === "swiftshader" ? ["--enable-features=Vulkan", "--use-vulkan=swiftshader"] : []),
  "--ignore-gpu-blocklist",
  // A software frame can take seconds, and one program's lost context should not deny WebGL to the next.
  "--disable-gpu-watchdog",
  "--disable-domain-blocking-for-3d-apis",
];

/**
 * Each run has a new page, so that it inherits no garbage, compiled code or GL objects.
 * @param {import("playwright-core").Browser} browser
 * @param {string} origin
 * @param {Request} request
 */
async function run(browser, origin, { program, webgpu, workload, sheet, sprites, zoom, frames, capture, seconds }) {
  const page = await browser.newPage();
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    page.close();
  }, 1000 * seconds);
  try {
    page.on("console", (message) => {
      // The stall is the harness's own wait for the GPU.
      if (!message.text().includes("GPU stall due to ReadPixels")) console.error(`${program}: ${message.text()}`);
    });
    page.on("pageerror", (error) => page.close({ reason: String(error) }));
    await page.goto(`${origin}/page/index.html`);
    const job = { program, scene: { webgpu, workload, sprites, zoom, sheet: `/sheets/${sheet}` }, frames, capture: capture !== null };
    const { picture, adapter, ...times } = await page.evaluate(async ({ url, job }) => {
      /** @type {typeof import("./page/measure.js")} */
      const { measure } = await import(url);
      return measure(job);
    }, { url: "/page/measure.js", job });
    if (capture && picture) fs.writeFileSync(capture, picture.split(",")[1], "base64");
    return { adapter: `Chromium ${browser.version()}, ${adapter}`, ...times };
  } catch (error) {
    if (late) return { timed_out: true };
    throw error;
  } finally {
    clearTimeout(timer);
    await page.close();
  }
}

const [sheets, module] = process.argv.slice(2);
const folders = new Map([
  ["page", path.join(import.meta.dirname, "page")],
  ["packages", path.join(import.meta.dirname, "node_modules")],
  ["sheets", sheets],
]);
if (module) folders.set("kineograph", path.dirname(module));

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: [...QUIET, ...GRAPHICS] });
const server = await serve(folders);
for await (const line of readline.createInterface({ input: process.stdin })) {
  const reply = await run(browser, server.origin, JSON.parse(line)).catch((error) => ({ error: String(error) }));
  console.log(JSON.stringify(reply));
}
await browser.close();
server.close();
