// The viewer, with files that are dropped on it or chosen.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { devices } from "playwright-core";

import {
  BACKENDS, ROOT, TARGET, assertAlike, eventually, fillPage, nativePicture, pixel, scratch, screenshot, solidPng, withPage,
} from "./support.js";

const [RED, GREEN, BLUE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
const MARKUP = '<img src=x onerror="console.log(1)">';
// In the order of letters, 10 would come second.
const frames = path.join(scratch, "frames");
for (const [number, color] of [[8, RED], [9, GREEN], [10, BLUE]]) solidPng(path.join(frames, `${number}.png`), 8, color);
const corrupt = path.join(scratch, `${MARKUP}.png`);
fs.writeFileSync(corrupt, fs.readFileSync(path.join(ROOT, "assets/fox/1.png")).subarray(0, 1000));
const exported = (name) => {
  const file = path.join(scratch, name);
  execFileSync(path.join(TARGET, "debug/kineograph"), ["export", frames, "-o", file], { stdio: "pipe" });
  return file;
};
const [atlas, gif] = [exported("packed.json"), exported("animation.gif")];

/** A skeleton and a map, each with the files that it needs. */
const DRAWN = [skeleton(), ["cistern.tmx", "tiles.tsx", "tiles.png", "props.tsx", "props.png"].map((name) => path.join(ROOT, "assets/dungeon", name))];
/** Where controls are. The canvas has no elements to find them by. */
const [AUTO, FORMAT, PNG_FRAMES, BROWSE, SEARCH] = [[600, 172], [680, 172], [680, 287], [62, 22], [200, 66]];

/** A bee's picture on one bone, which turns. */
function skeleton() {
  const armature = {
    name: "bee",
    bone: [{ name: "root" }],
    slot: [{ name: "body", parent: "root" }],
    skin: [{ slot: [{ name: "body", display: [{ name: "body" }] }] }],
    animation: [{ name: "turn", duration: 4, bone: [{ name: "root", rotateFrame: [{ duration: 4, tweenEasing: 0 }, { duration: 0, rotate: 90 }] }] }],
  };
  const files = {
    "bee_ske.json": JSON.stringify({ version: "5.5", name: "bee", frameRate: 10, armature: [armature] }),
    "bee_tex.json": JSON.stringify({ name: "bee", imagePath: "bee_tex.png", SubTexture: [{ name: "body", x: 0, y: 0, width: 64, height: 64 }] }),
    "bee_tex.png": fs.readFileSync(path.join(ROOT, "assets/critters/bee.png")),
  };
  for (const [name, contents] of Object.entries(files)) fs.writeFileSync(path.join(scratch, name), contents);
  return Object.keys(files).map((name) => path.join(scratch, name));
}

/** Drags files from the disk onto the page, as a user does. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 200, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

/** The middle of the stage, in a page of 800x600. */
const shows = (page, color) => eventually(async () => assert.deepEqual(pixel(await screenshot(page), 255, 260), color));
const says = (page, pattern) => eventually(async () => assert.match(await page.textContent("#report"), pattern));
const isReady = (page) => page.waitForSelector("canvas[data-frame]");
const run = (...args) => execFileSync(path.join(TARGET, "debug/kineograph"), args, { cwd: ROOT, encoding: "utf8", stdio: "pipe" });

/** The viewer takes a frame or two to act on a key that moves the focus. */
async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  }
}

async function downloaded(page, ...keys) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, ...keys)]);
  const file = path.join(fs.mkdtempSync(path.join(scratch, "download-")), download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

async function choose(page, keys, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, keys)]);
  await chooser.setFiles(files);
}

for (const backend of BACKENDS) {
  const url = `site/viewer.html?backend=${backend}`;

  test(`dropped files play, and keys step through them, on ${backend}`, () =>
    withPage(url, { setUp: fillPage }, async (page) => {
      await isReady(page);
      for (const [name, ...files] of [[/^frames/, frames], [/^packed\.json/, atlas, atlas.replace(/json$/, "png")], [/^animation\.gif/, gif]]) {
        await drop(page, ...files);
        await says(page, name);
        for (const [key, color] of [["Home", RED], ["ArrowRight", GREEN], ["ArrowRight", BLUE]]) {
          await press(page, key);
          await shows(page, color);
        }
      }
    }));

  test(`the viewer looks as it does on a desktop, on ${backend}`, () =>
    withPage(url, { setUp: fillPage }, async (page) => {
      await isReady(page);
      await drop(page, path.join(ROOT, "assets/fox"));
      await says(page, /^fox/);
      await press(page, "Home", "o", "b");
      const native = nativePicture(["play", "assets/fox", "--no-overlay", "--background", "000000"]);
      await eventually(async () => assertAlike(`viewer ${backend}`, await screenshot(page), native));
    }));

  test(`a skeleton and a map are exported as the program exports them, on ${backend}`, () =>
    withPage(url, { setUp: fillPage }, async (page) => {
      await isReady(page);
      for (const files of DRAWN) {
        await drop(page, ...files);
        await says(page, new RegExp(`^${path.basename(files[0])}`));
        await press(page, "Space", "e");
        const seen = await downloaded(page, "Control+e");
        const native = path.join(scratch, "native.gif");
        run("export", files[0], "-o", native, "--force");
        const describe = (file) => JSON.parse(run("info", file, "--json")).frames.map(({ width, height }) => [width, height]);
        assert.deepEqual(describe(seen), describe(native));
        const [ours, theirs] = [seen, native].map((file) => nativePicture(["play", file, "--no-overlay", "--zoom", "1", "--background", "808080"]));
        // The two were drawn by different drivers, and then reduced to 256 colours.
        const error = ours.data.reduce((sum, value, index) => sum + Math.abs(value - theirs.data[index]), 0);
        assert.ok(error / ours.data.length < 0.5 && new Set(ours.data).size > 20, `${files[0]}: ${error}`);
      }
    }));
}

test("a corrupt file is named, as text, and what was open stays", () =>
  withPage("site/viewer.html", { setUp: fillPage }, async (page) => {
    await isReady(page);
    await choose(page, "Control+Shift+o", frames);
    await says(page, /^frames/);
    await choose(page, "Control+o", corrupt);
    await eventually(async () => assert.equal(await page.textContent("#report"), `${MARKUP}.png: the file is cut short`));
    await press(page, "Escape", "Home");
    await shows(page, RED);
  }));

test("an atlas without its image says what is missing, finds none from an earlier drop, and takes it afterwards", () =>
  withPage("site/viewer.html", { setUp: fillPage }, async (page) => {
    await isReady(page);
    await drop(page, atlas.replace(/json$/, "png"));
    await says(page, /^packed\.png/);
    await drop(page, atlas);
    await says(page, /^packed\.json: "packed\.png" is missing/);
    await drop(page, atlas.replace(/json$/, "png"));
    await says(page, /^packed\.json +· +8×8 +· +3 frames/);
  }));

test("a pack is a grid of thumbnails, from which a file is found, opened and downloaded", () =>
  // eframe reads Chinese characters back from a canvas.
  withPage("site/viewer.html", { setUp: fillPage, expected: /willReadFrequently/ }, async (page) => {
    const pack = path.join(scratch, "pack");
    for (const [name, color] of [["ant", RED], ["deep/英雄 bee", GREEN]]) solidPng(path.join(pack, `${name}.png`), 8, color);
    await isReady(page);
    await drop(page, pack);
    await eventually(async () => {
      const seen = await screenshot(page);
      assert.deepEqual([pixel(seen, 85, 130), pixel(seen, 240, 130)], [GREEN, RED]);
    });
    await press(page, "b", "e", "e", "Enter");
    await shows(page, GREEN);
    const saved = await downloaded(page, "e", "Control+e");
    assert.equal(path.basename(saved), "英雄_bee-export.gif");
    assert.deepEqual(pixel(nativePicture(["play", saved, "--no-overlay"]), 400, 300), GREEN);
  }));

test("a sheet is cut with the mouse, the work outlasts a reload, and it is saved and exported as one zip", () =>
  withPage("site/viewer.html", { setUp: fillPage }, async (page) => {
    const asks = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    const bee = path.join(ROOT, "assets/critters/bee.png");
    await isReady(page);
    await drop(page, bee);
    await says(page, /^bee\.png/);
    assert.equal(await asks(), false);
    await press(page, "g");
    await page.mouse.click(...AUTO);
    await says(page, /6 frames/);
    await page.mouse.move(130, 200);
    await page.mouse.down();
    await press(page, "Shift");
    await page.mouse.move(295, 200, { steps: 4 });
    await press(page, "Shift");
    await page.mouse.up();
    await press(page, "Shift", "Enter", "f", "l", "y", "Enter");
    assert.equal(await asks(), true);

    page.on("dialog", (dialog) => dialog.accept());
    await page.reload();
    await isReady(page);
    await press(page, ...Array(6).fill("Tab"), "Enter");
    await says(page, /^bee\.png.*6 frames.*not saved/);
    const project = await downloaded(page, "Control+s");
    assert.match(fs.readFileSync(project, "utf8"), /path = "bee.png"\ngrid = "\d+x\d+"\nrows = true\n\n\[clips.fly\]\nframes = "r1c2-r1c4"/);
    assert.equal(await asks(), false);

    await page.reload();
    await isReady(page);
    await drop(page, bee);
    await says(page, /^bee\.png.*6 frames$/);
    await press(page, "e");
    await page.mouse.click(...FORMAT);
    await press(page, "Shift");
    await page.mouse.click(...PNG_FRAMES);
    const zip = await downloaded(page, "Shift", "Control+e");
    assert.equal(path.basename(zip), "bee-export.zip");
    assert.equal(execFileSync("python3", ["-m", "zipfile", "--list", zip], { encoding: "utf8" }).match(/bee-export\/000\d\.png/g).length, 6);
  }));

test("on a phone a swipe scrolls, a tap opens, a pinch zooms and a field takes the keyboard", () =>
  withPage("site/viewer.html", { ...devices["Pixel 5"], deviceScaleFactor: 1, viewport: { width: 360, height: 640 } }, async (page) => {
    const pack = path.join(scratch, "tall");
    for (let index = 0; index < 20; index++) solidPng(path.join(pack, `${"abcdefghijklmnopqrst"[index]}.png`), 8, index < 6 ? RED : BLUE);
    const session = await page.context().newCDPSession(page);
    const touch = async (...paths) => {
      for (let step = 0; step <= 8; step++) {
        const touchPoints = paths.map(([x, y, dx, dy], id) => ({ x: x + (dx * step) / 8, y: y + (dy * step) / 8, id }));
        await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
        await page.evaluate(() => new Promise(requestAnimationFrame));
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    const count = async (color) => {
      const seen = await screenshot(page);
      return Array.from({ length: 640 }, (_, y) => pixel(seen, 90, y)).filter((seen) => seen.join() === color.join()).length;
    };
    await isReady(page);
    await page.setInputFiles("#folder", pack);
    await eventually(async () => assert.ok((await count(RED)) > 200));
    await touch([90, 560, 0, -380]);
    await touch([90, 560, 0, -380]);
    await eventually(async () => assert.equal(await count(RED), 0));
    await says(page, /^20 items$/);
    await eventually(async () => {
      await page.touchscreen.tap(90, 400);
      assert.match(await page.textContent("#report"), /8×8/);
    });
    await eventually(async () => assert.ok((await count(BLUE)) > 200));
    await touch([60, 250, 100, 0], [300, 250, -100, 0]);
    await eventually(async () => assert.equal(await count(BLUE), 0));
    await page.touchscreen.tap(...BROWSE);
    await says(page, /^20 items/);
    await page.touchscreen.tap(...SEARCH);
    await eventually(async () => assert.match(await page.evaluate(() => document.activeElement.tagName), /INPUT|TEXTAREA/));
    await page.keyboard.insertText("t.");
    await says(page, /^1 item/);
  }));

test("the viewer is at most 4.5 MB gzipped", () => {
  const files = ["viewer.js", "viewer_bg.wasm"].map((name) => fs.readFileSync(path.join(TARGET, "web/modules", name)));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
  assert.ok(bytes <= 4_500_000, `it takes ${bytes} bytes`);
});
