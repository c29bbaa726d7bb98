// The viewer, with files that are dropped on it or chosen.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import {
  BACKENDS, ROOT, TARGET, assertAlike, eventually, fillPage, nativePicture, pixel, runFrames, scratch, screenshot, solidPng, stopClock, withPage,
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

/** Drags files from the disk onto the page, as a user does. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 200, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

const shows = (page, color) => eventually(async () => assert.deepEqual(pixel(await screenshot(page), 400, 280), color));
const isNamed = (page, name) => eventually(async () => assert.equal(await page.textContent("#name"), name));

for (const backend of BACKENDS) {
  const url = `site/viewer.html?backend=${backend}`;

  test(`dropped files play, and keys step through them, on ${backend}`, () =>
    withPage(url, { setUp: stopClock }, async (page) => {
      for (const [name, ...files] of [["frames", frames], ["packed.json and 1 more", atlas, atlas.replace(/json$/, "png")], ["animation.gif", gif]]) {
        await drop(page, ...files);
        await isNamed(page, name);
        await shows(page, RED);
        for (const color of [GREEN, BLUE]) {
          await page.keyboard.press("ArrowRight");
          await shows(page, color);
        }
        assert.equal(await page.textContent("#report"), "");
      }
    }));

  test(`a corrupt file is named, as text, and the viewer goes on, on ${backend}`, () =>
    withPage(url, { setUp: stopClock }, async (page) => {
      const isRefused = async () => assert.equal(await page.innerText("#report[data-kind=error]"), `${MARKUP}.png: the file is cut short`);
      await drop(page, corrupt);
      await isRefused();
      await page.setInputFiles("#folder", frames);
      await shows(page, RED);
      await page.setInputFiles("#files", corrupt);
      await isRefused();
      await shows(page, RED);
      await isNamed(page, "frames");
      await page.setInputFiles("#files", solidPng(path.join(scratch, `good ${MARKUP}.png`), 8, BLUE));
      await shows(page, BLUE);
      await isNamed(page, `good ${MARKUP}.png`);
    }));

  test(`the viewer looks as it does on a desktop, on ${backend}`, () =>
    withPage(url, { setUp: (page) => Promise.all([stopClock(page), fillPage(page)]) }, async (page) => {
      await drop(page, path.join(ROOT, "assets/fox"));
      await page.waitForSelector("canvas[data-frame]");
      await runFrames(page, [550]);
      const [seen, native] = [await screenshot(page), nativePicture(["play", "assets/fox", "--at", "0.55"])];
      assertAlike(`viewer ${backend}`, seen, native);
    }));
}

test("an atlas without its image says what is missing, and finds none from an earlier drop", () =>
  withPage("site/viewer.html", {}, async (page) => {
    await drop(page, atlas.replace(/json$/, "png"));
    await isNamed(page, "packed.png");
    await drop(page, atlas);
    assert.match(await page.innerText("#report[data-kind=error]"), /^packed\.json: "packed\.png" is missing/);
  }));

test("the sample plays", () =>
  withPage("site/viewer.html", {}, async (page) => {
    await page.click("text=Try a sample");
    await page.waitForSelector("canvas[data-frame]:not([data-frame='0'])");
    await isNamed(page, "fox");
  }));

test("a pack is a grid of thumbnails, from which a file is found, opened and downloaded", () =>
  withPage("site/viewer.html", { setUp: fillPage }, async (page) => {
    const pack = path.join(scratch, "pack");
    for (const [name, color] of [["ant", RED], ["deep/英雄 bee", GREEN]]) solidPng(path.join(pack, `${name}.png`), 8, color);
    await drop(page, pack);
    await eventually(async () => {
      const seen = await screenshot(page);
      assert.deepEqual([pixel(seen, 85, 100), pixel(seen, 240, 100)], [RED, GREEN]);
    });
    await page.keyboard.type("bee");
    await page.keyboard.press("Enter");
    await shows(page, GREEN);
    await page.keyboard.press("e");
    await eventually(async () => assert.notDeepEqual(pixel(await screenshot(page), 600, 400), GREEN));
    const [download] = await Promise.all([page.waitForEvent("download"), page.mouse.click(570, 152)]);
    assert.equal(download.suggestedFilename(), "英雄_bee-export.gif");
    const saved = path.join(scratch, "downloaded.gif");
    await download.saveAs(saved);
    assert.deepEqual(pixel(nativePicture(["play", saved, "--no-overlay"]), 400, 300), GREEN);
  }));

test("reloading asks first once there are edits", () =>
  withPage("site/viewer.html", { setUp: fillPage }, async (page) => {
    const asks = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await drop(page, path.join(ROOT, "assets/critters/bird.png"));
    await page.waitForSelector("canvas[data-frame]");
    assert.equal(await asks(), false);
    // This is the button that cuts the picture into frames.
    await page.mouse.click(60, 525);
    await eventually(async () => assert.equal(await asks(), true));
    const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.evaluate(() => void setTimeout(() => location.reload()))]);
    await dialog.dismiss();
    await page.waitForSelector("canvas[data-frame]:not([data-frame='0'])");
    await isNamed(page, "bird.png");
  }));
