// The demos.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { DEMOS } from "../site/js/catalog.js";
import {
  BACKEND_NAMES, BACKENDS, ROOT, TARGET, assertAlike, eventually, fillPage, nativePicture, pixel, runFrames, screenshot, stopClock, withPage,
} from "./support.js";

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const sixtieths = Array.from({ length: 12 }, (_, frame) => ((frame + 1) * 1000) / 60);
/** The times of the frames that lead to each picture. They are those of a capture, where the steps matter. */
const FRAME_TIMES = {
  showcase: [1000], sequence: [1000], batch: [1000], shooter: [1000, 2000, 3000, 4000], rainbow: [1000, 2000, 3000],
  lag: sixtieths, walker: sixtieths, puppet: sixtieths, dungeon: sixtieths,
};

const started = (page) => page.waitForSelector("canvas[data-frame]");
const adapter = (page) => page.getAttribute("canvas", "data-adapter");
const frozen = { setUp: (page) => Promise.all([stopClock(page, true), fillPage(page)]) };

test("the demos' module takes at most 2.5 MB gzipped, besides its assets", (t) => {
  const module = fs.readFileSync(path.join(TARGET, "web/modules/demos_bg.wasm"));
  const whole = gzipSync(module).length;
  for (const name of fs.readdirSync(path.join(ROOT, "assets"), { recursive: true }).filter((name) => path.extname(name))) {
    const asset = fs.readFileSync(path.join(ROOT, "assets", name));
    const start = module.indexOf(asset);
    if (start >= 0) module.fill(0, start, start + asset.length);
  }
  const size = gzipSync(module).length + gzipSync(fs.readFileSync(path.join(TARGET, "web/modules/demos.js"))).length;
  t.diagnostic(`${size} bytes with its JavaScript; the module with its assets takes ${whole}`);
  assert.ok(size <= 2_500_000, `${size} bytes`);
});

test("a game on a phone has its buttons in full screen, a way out, and shows whether it is muted", async () => {
  for (const viewport of [{ width: 360, height: 700 }, { width: 700, height: 360 }]) {
    await withPage("site/demo.html?demo=walker", { ...PHONE, viewport }, async (page) => {
      await started(page);
      const assertAllFits = async () => {
        for (const button of await page.locator("#keys button").all()) {
          const { x, y, width, height } = await button.boundingBox();
          assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height, await button.innerText());
        }
        const { width, height } = await page.locator("canvas").boundingBox();
        assert.ok(Math.min(width, height) >= 360, `${width}x${height}`);
      };
      await assertAllFits();
      await page.tap("#full");
      await page.waitForFunction(() => document.fullscreenElement?.contains(document.getElementById("keys")));
      await assertAllFits();
      await page.tap("text=Mute");
      await page.waitForSelector("button[aria-pressed=true] >> text=Mute");
      await page.tap("#full");
      await page.waitForFunction(() => !document.fullscreenElement);
    });
  }
});

test("a demo says how much has been loaded, and hears keys after a click beside it", () =>
  withPage("site/demo.html?demo=walker", {}, async (page) => {
    await started(page);
    const megabytes = (fs.statSync(path.join(TARGET, "web/modules/demos_bg.wasm")).size / 1e6).toFixed(1);
    assert.equal(await page.textContent("#loading"), `Loading… ${megabytes} MB`);
    await page.click("#help");
    await page.keyboard.press("m");
    await page.waitForSelector("button[aria-pressed=true] >> text=Mute");
  }));

for (const backend of BACKENDS) {
  for (const { name } of DEMOS) {
    test(`${name} looks as it does on a desktop, on ${backend}`, (t) =>
      withPage(`site/demo.html?demo=${name}&backend=${backend}&overlay=off`, frozen, async (page) => {
        await started(page);
        assert.ok((await adapter(page)).endsWith(` on ${BACKEND_NAMES[backend]}`));
        await runFrames(page, FRAME_TIMES[name]);
        const native = nativePicture(["demo", name, "--no-overlay", "--at", String(FRAME_TIMES[name].at(-1) / 1000)]);
        t.diagnostic(`differs by ${assertAlike(`${name} ${backend}`, await screenshot(page), native)} at most`);
      }));
  }

  test(`a key and its button do the same, on ${backend}`, () =>
    withPage(`site/demo.html?demo=puppet&backend=${backend}&overlay=off`, { setUp: stopClock }, async (page) => {
      await started(page);
      const picture = () => page.locator("canvas").screenshot();
      const before = await picture();
      await page.keyboard.press("b");
      await eventually(async () => assert.ok(!before.equals(await picture())));
      await page.click("#keys >> text=Bones");
      await eventually(async () => assert.ok(before.equals(await picture())));
    }));

  test(`a demo goes on after F9 destroys its device, on ${backend}`, () => {
    const options = { setUp: fillPage, expected: /^note: the (graphics device|window's surface) was lost.*; opening it again$/ };
    return withPage(`site/demo.html?demo=showcase&backend=${backend}&overlay=off`, options, async (page) => {
      await started(page);
      await Promise.all([page.waitForEvent("console"), page.keyboard.press("F9")]);
      const sky = pixel(nativePicture(["demo", "showcase", "--no-overlay"]), 2, 2);
      await eventually(async () => assert.deepEqual(pixel(await screenshot(page), 2, 2), sky));
      await page.waitForSelector(`canvas:not([data-frame="${await page.getAttribute("canvas", "data-frame")}"])`);
    });
  });
}

test("a gamepad that is plugged in later is read", () => {
  const setUp = (page) => Promise.all([stopClock(page), fillPage(page)]);
  return withPage("site/demo.html?demo=puppet&overlay=off", { setUp }, async (page) => {
    await started(page);
    const picture = () => page.locator("canvas").screenshot();
    const before = await picture();
    await page.evaluate(() => {
      const own = (type, values) => Object.create(type.prototype, Object.getOwnPropertyDescriptors(values));
      const buttons = Array.from({ length: 17 }, () => own(GamepadButton, { pressed: false, value: 0 }));
      const gamepad = own(Gamepad, { id: "mock", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons });
      navigator.getGamepads = () => [gamepad];
      // The standard mapping's fourth button is the top one, which shows the bones.
      setTimeout(() => Object.assign(buttons[3], { pressed: true, value: 1 }), 1000);
    });
    await runFrames(page, [0.001]);
    await eventually(async () => assert.ok(!before.equals(await picture())));
  });
});

test("WebGPU is preferred, and without an adapter for it WebGL2 is used", async () => {
  for (const [options, name] of [[{}, "webgpu"], [{ flags: [], expected: /^No available adapters/ }, "gl"]]) {
    await withPage("site/demo.html?demo=sequence", options, async (page) => {
      await started(page);
      assert.ok((await adapter(page)).endsWith(` on ${name}`));
    });
  }
});

test("a browser with neither API is told so", () => {
  const options = { flags: ["--disable-3d-apis"], expected: /No available adapters|neither WebGPU/ };
  return withPage("site/demo.html?demo=sequence", options, async (page) => {
    assert.match(await page.innerText("[role=alert]"), /^This browser offers neither WebGPU nor WebGL2/);
    assert.ok(await page.isHidden("#loading"));
  });
});

test("a wrong name in the address is shown as text", async () => {
  for (const query of ["demo=<img src=x>", "demo=lag&backend=<img src=x>"]) {
    await withPage(`site/demo.html?${query}`, { expected: /must be webgpu or webgl/ }, async (page) => {
      assert.match(await page.innerText("[role=alert]"), /<img src=x>/);
    });
  }
});
