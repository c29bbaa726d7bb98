// The course's pages, and the lessons that run in them.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { PNG } from "pngjs";

import { BACKEND_NAMES, BACKENDS, ROOT, eventually, runFrames, stopClock, withPage } from "./support.js";

const SOURCES = path.join(ROOT, "lessons/pages");
const LESSONS = fs.readdirSync(SOURCES).filter((name) => name.endsWith(".md")).map((name) => path.parse(name).name);
/** The times of the frames that lead to each page's picture, as in `tests/course`. */
const FRAME_TIMES = { "1_window": [0], "5_time": Array.from({ length: 26 }, (_, render) => render * 200) };
const WIDE = { viewport: { width: 1000, height: 1000 } };
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

const running = (page) => page.waitForSelector("canvas[data-running]");

for (const backend of BACKENDS) {
  test(`each lesson draws its page's picture, on ${backend}`, async () => {
    assert.equal(LESSONS.length, 6);
    for (const name of LESSONS) {
      await withPage(`site/lessons/pages/${name}.html?backend=${backend}`, { ...WIDE, setUp: stopClock }, async (page) => {
        await running(page);
        assert.equal(await page.getAttribute("canvas", "data-running"), BACKEND_NAMES[backend]);
        // With lag, the frames in which the clock stands still draw nothing.
        if (name === "5_time") await page.selectOption("[name=lag]", "200");
        await runFrames(page, FRAME_TIMES[name] ?? [1000]);
        // The picture behind the canvas must not pass for it. Whole pixels keep the screenshot sharp.
        await page.$eval(".live", (live) => {
          live.querySelector("img").remove();
          Object.assign(live.style, { position: "fixed", left: 0, top: 0 });
        });
        const expected = PNG.sync.read(fs.readFileSync(path.join(SOURCES, `pictures/${name}.png`)));
        const seen = PNG.sync.read(await page.screenshot({ clip: { x: 0, y: 0, width: expected.width, height: expected.height } }));
        // The picture is from another rasteriser, which differs along edges.
        const wrong = seen.data.filter((value, index) => Math.abs(value - expected.data[index]) > 24).length;
        assert.ok(wrong < 1000, `${name}: ${wrong} values differ`);
      });
    }
  });
}

test("lesson 5 counts its renders under a cap, and can be paused", async () => {
  await withPage("site/lessons/pages/5_time.html", { ...WIDE, setUp: stopClock }, async (page) => {
    await running(page);
    await page.selectOption("[name=fps-cap]", "5");
    const twentieths = (from) => Array.from({ length: 21 }, (_, step) => from + step * 50);
    await runFrames(page, twentieths(0));
    const title = "Lesson 5: 5.0 fps. Frames played, from the top: every render 6, timer 5, clock 11";
    assert.equal(await page.textContent("output"), title);
    await page.click("text=Pause");
    await runFrames(page, twentieths(2000));
    assert.equal(await page.textContent("output"), title);
  });
});

test("a lesson's page has its listings whole, fits a phone, and keeps its picture where nothing can be drawn", async () => {
  const setUp = (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  for (const name of LESSONS) {
    await withPage(`site/lessons/pages/${name}.html`, { ...PHONE, setUp }, async (page) => {
      const markdown = fs.readFileSync(path.join(SOURCES, `${name}.md`), "utf8");
      const listings = [...markdown.matchAll(/^```.+\n([^]*?)^```$/gm)].map(([, code]) => code);
      assert.deepEqual(await page.locator("pre").allTextContents(), listings);
      await eventually(async () => assert.match(await page.textContent("output"), /^This is a picture, since .*: this browser offers neither WebGPU nor WebGL2.$/));
      assert.ok(await page.isVisible(".live img"));
      for (const diagram of await page.locator("img[src$=svg][alt]:not([alt=''])").all()) assert.ok((await diagram.boundingBox()).width >= 640);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    });
  }
});
