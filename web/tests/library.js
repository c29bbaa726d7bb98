// The library in a user's own page. The programs are `game` and `embed`, in `web/examples`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { PNG } from "pngjs";

import { BACKEND_NAMES, BACKENDS, ROOT, SOFTWARE_WEBGPU, eventually, pixel, scratch, screenshot, solidPng, withPage } from "./support.js";

const [ORANGE, BACKGROUND] = [[255, 128, 0], [0x20, 0x40, 0x60]];
solidPng(path.join(scratch, "files/solid #1.png"), 16, ORANGE);
fs.copyFileSync(path.join(ROOT, "tests/sounds/tone.ogg"), path.join(scratch, "files/tone.ogg"));
fs.copyFileSync("/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf", path.join(scratch, "files/arabic.ttf"));
fs.mkdirSync(path.join(scratch, "elsewhere"));
for (const [name, example] of [["game", "game"], ["embed", "embed"], ["elsewhere/game", "game"]]) {
  const script = `<script type="module">import init from "/examples/${example}.js"; init();</script>`;
  fs.writeFileSync(path.join(scratch, `${name}.html`), `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">${script}`);
}

/** The library has to fall back to WebGL2 by itself. */
const on = (backend, options = {}) => ({
  ...options,
  async setUp(page) {
    if (backend === "webgl") await page.addInitScript(() => delete Navigator.prototype.gpu);
    await options.setUp?.(page);
  },
});

const sees = (page, expected) => eventually(async () => {
  const state = JSON.parse(await page.getAttribute("canvas", "alt"));
  assert.deepEqual(state, { ...state, ...expected });
});

/** A sprite, its twin with the material, a flipbook, and the far corner. */
const drawsAll = (page, scale = 1) => eventually(async () => {
  const image = await screenshot(page);
  const seen = [15, 28, 48].map((x) => pixel(image, x * scale, 15 * scale));
  assert.deepEqual([...seen, pixel(image, image.width - 1, image.height - 1)], [ORANGE, [0, 153, 255], ORANGE, BACKGROUND]);
});

// Each is larger than a step of loading, so the atlas cuts it into pieces.
for (let number = 0; number < 8; number++) solidPng(path.join(scratch, `level/${number}.png`), 1200, [30 * number, 200, 90]);

for (const backend of BACKENDS) {
  test(`paths have their coverage, and Arabic is joined from the right, on ${backend}`, () =>
    withPage("scratch/game.html", on(backend), async (page) => {
      await drawsAll(page);
      await page.keyboard.press("v");
      await eventually(async () => {
        const image = await screenshot(page);
        const places = [[20, 20], [10, 50], [50, 50], [170, 30], [200, 60], [250, 105]];
        const expected = [[200, 0, 0], [100, 0, 0], [0, 0, 0], [0, 100, 0], [0, 100, 0], [0, 100, 0]];
        assert.deepEqual(places.map(([x, y]) => pixel(image, x, y)), expected);

        // Every column of the word has ink, since its letters are joined.
        const inkIn = (x) => Array.from({ length: 80 }, (_, y) => pixel(image, x, 140 + y)).find(([, , blue]) => blue > 200);
        const inks = Array.from({ length: 300 }, (_, x) => inkIn(x)).map((ink) => (ink ? (ink[0] > 100 ? "w" : "b") : " "));
        assert.match(inks.join(""), /^ +w{100,}b{30,} +$/);
      });
    }));

  test(`groups, replaced art, picking and screenshots work, on ${backend}`, () =>
    withPage("scratch/game.html", on(backend), async (page) => {
      await drawsAll(page);
      await page.keyboard.press("r");
      const [GREEN, FADED, BLACK] = [[0, 255, 0], [0, 102, 0], [0, 0, 0]];
      const assertDrawn = (image) => assert.deepEqual(
        [30, 60, 85, 100, 154, 158, 170, 230, 240].map((x) => pixel(image, x, 20)),
        [GREEN, [0, 0, 255], FADED, FADED, BLACK, [255, 255, 255], GREEN, BLACK, GREEN],
      );
      await eventually(async () => assertDrawn(await screenshot(page)));
      await page.mouse.move(30, 30);
      await sees(page, { hovered: true });
      await page.mouse.move(34, 30);
      await sees(page, { hovered: false });

      const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("s")]);
      assert.equal(download.suggestedFilename(), "game.png");
      assertDrawn(PNG.sync.read(fs.readFileSync(await download.path())));
      await sees(page, { captured: [...GREEN, 255] });
      assertDrawn(await screenshot(page));
    }));

  test(`a level is fetched, decoded and uploaded over many frames, on ${backend}`, () =>
    withPage("scratch/game.html", on(backend), async (page) => {
      await drawsAll(page);
      await page.keyboard.press("l");
      await eventually(async () => assert.deepEqual(pixel(await screenshot(page), 10, 590), [210, 200, 90]));
      // Uploading takes 12 steps, and each file one more.
      const { loadingSteps } = JSON.parse(await page.getAttribute("canvas", "alt"));
      assert.ok(loadingSteps >= 19, `${loadingSteps} steps`);
    }));

  test(`a scene draws fetched files, and sees keys, the mouse, resizing and full screen, on ${backend}`, () =>
    withPage("scratch/game.html", on(backend), async (page) => {
      await drawsAll(page);
      await page.keyboard.down("a");
      await sees(page, { held: true, typed: "a", pixels: [800, 600] });
      await page.keyboard.up("a");
      await page.mouse.click(120, 90);
      await sees(page, { held: false, clicks: 1, pointer: [120, 90] });
      await page.setViewportSize({ width: 901, height: 333 });
      await sees(page, { pixels: [901, 333] });
      await drawsAll(page);

      // The second time shows that the scene learnt of the user's leaving it.
      for (let time = 0; time < 2; time++) {
        await page.keyboard.press("f");
        await page.waitForFunction(() => document.fullscreenElement?.id === "kineograph");
        await sees(page, { fullscreen: true });
        await page.evaluate(() => document.exitFullscreen());
        await sees(page, { fullscreen: false });
      }
    }));

  test(`particles, tweens, a sort and a grown atlas look like their plain twins, on ${backend}`, () =>
    withPage("scratch/game.html", on(backend), async (page) => {
      await drawsAll(page);
      await page.keyboard.press("t");
      await eventually(async () => {
        const image = await screenshot(page);
        // This sprite was uploaded before the atlas grew.
        assert.deepEqual(pixel(image, 8, 588), ORANGE);
        for (const top of [0, 180, 360]) {
          let [drawn, worst] = [0, 0];
          for (let index = 0; index < 400 * 180; index++) {
            const [seen, twin] = [0, 400].map((left) => pixel(image, left + (index % 400), top + Math.floor(index / 400)));
            drawn += Number(String(twin) !== String(BACKGROUND));
            worst = Math.max(worst, ...seen.map((value, channel) => Math.abs(value - twin[channel])));
          }
          assert.ok(drawn > 2000 && worst <= 4, `from ${top}: ${drawn} pixels, off by ${worst}`);
        }
      });
    }));

  test(`a tiled fill has no cracks, and a view clears only its viewport, on ${backend}`, () =>
    withPage("scratch/game.html", on(backend), async (page) => {
      await drawsAll(page);
      await page.keyboard.press("g");
      const image = await eventually(async () => {
        const image = await screenshot(page);
        assert.deepEqual([pixel(image, 3, 554), pixel(image, 4, 554)], [[255, 255, 255], [0, 0, 255]]);
        return image;
      });
      for (let y = 0; y < 512; y++) {
        for (let x = 1; x < 320; x++) assert.deepEqual(pixel(image, x, y), ORANGE, `at ${x}, ${y}`);
      }
    }));

  test(`a finger is the pointer, on a HiDPI screen, on ${backend}`, () => {
    const flags = [...SOFTWARE_WEBGPU, "--force-device-scale-factor=2"];
    const options = { flags, deviceScaleFactor: 2, hasTouch: true, viewport: { width: 300, height: 200 } };
    return withPage("scratch/game.html", on(backend, options), async (page) => {
      await drawsAll(page, 2);
      const session = await page.context().newCDPSession(page);
      const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
      await touch("touchStart", { x: 100, y: 50 });
      await touch("touchMove", { x: 200, y: 150 });
      await sees(page, { pixels: [600, 400], scale: 2, pointer: [200, 150], held: true });
      await touch("touchEnd");
      await sees(page, { held: false, clicks: 1 });
    });
  });

  test(`sprites and a scene draw in a page's own render pass, on ${backend}`, () =>
    withPage("scratch/embed.html", on(backend), async (page) => {
      await page.waitForSelector(`canvas#${BACKEND_NAMES[backend]}`);
      await eventually(async () => {
        const image = await screenshot(page);
        for (const left of [20, 44]) {
          assert.deepEqual([-1, 0, 15, 16].map((x) => pixel(image, left + x, 8)), [BACKGROUND, ORANGE, ORANGE, BACKGROUND]);
        }
      });
    }));

  test(`a resting scene comes back after the browser's GPU process crashes, on ${backend}`, () => {
    // A browser of its own, since it gives up on the GPU after a few crashes.
    const options = { flags: [...SOFTWARE_WEBGPU, "--disable-domain-blocking-for-3d-apis", `--for-${backend}`], expected: /lost|LOST|Instance reference/ };
    return withPage("scratch/game.html", on(backend, options), async (page) => {
      await drawsAll(page);
      const session = await page.context().browser().newBrowserCDPSession();
      const reopened = page.waitForEvent("console", (message) => message.text().endsWith("opening it again"));
      await session.send("Browser.crashGpuProcess");
      await reopened;
      await drawsAll(page);
    });
  });
}

test("a removed material is named once, and costs only its own sprite", () =>
  withPage("scratch/game.html", { expected: /the material "material" was removed/ }, async (page) => {
    await drawsAll(page);
    const notices = [];
    page.on("console", (message) => message.text().includes("was removed") && notices.push(message));
    await page.keyboard.type("mxx", { delay: 100 });
    await sees(page, { line: "mxx" });
    await eventually(async () => {
      const image = await screenshot(page);
      assert.deepEqual([15, 28, 48].map((x) => pixel(image, x, 15)), [ORANGE, BACKGROUND, ORANGE]);
    });
    assert.equal(notices.length, 1);
  }));

test("Backspace deletes, a command types nothing, and a key under Cmd comes up with it", () =>
  withPage("scratch/game.html", {}, async (page) => {
    await drawsAll(page);
    for (const key of ["x", "y", "Backspace", "Meta+s", "Control+s", "z"]) await page.keyboard.press(key);
    await sees(page, { line: "xz" });
    await page.keyboard.down("Meta");
    await page.keyboard.down("a");
    await sees(page, { held: true });
    await page.keyboard.up("Meta");
    await sees(page, { held: false });
  }));

test("the browser keeps its shortcuts, and Tab unless the scene takes it", () =>
  withPage("scratch/game.html", {}, async (page) => {
    await drawsAll(page);
    await page.evaluate(() => {
      document.body.append(document.createElement("button"));
      addEventListener("keydown", (event) => (window.lastKey = event), true);
    });
    const isCancelled = async (keys) => {
      await page.keyboard.press(keys);
      return page.evaluate(() => window.lastKey.defaultPrevented);
    };
    const focused = () => page.evaluate(() => document.activeElement.tagName);
    for (const keys of ["Alt+ArrowRight", "Meta+]", "Control+f"]) assert.equal(await isCancelled(keys), false, keys);
    for (const keys of ["Space", "ArrowDown", "Control+d"]) assert.equal(await isCancelled(keys), true, keys);
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "BUTTON");
    await page.focus("canvas");
    await page.keyboard.press("2");
    await sees(page, { line: " 2" });
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "CANVAS");
  }));

test("full screen is refused, and the scene goes on, where the browser has none", () => {
  // As on an iPhone.
  const setUp = (page) => page.addInitScript(() => {
    for (const name of ["requestFullscreen", "webkitRequestFullscreen"]) delete Element.prototype[name];
    for (const name of ["fullscreenEnabled", "fullscreenElement", "webkitFullscreenElement"]) delete Document.prototype[name];
  });
  return withPage("scratch/game.html", { setUp }, async (page) => {
    await drawsAll(page);
    await page.keyboard.press("f");
    await sees(page, { line: "f", fullscreen: false });
    await page.keyboard.press("x");
    await sees(page, { line: "fx", fullscreen: false });
  });
});

test("a scene that confirms closing is asked before the page is left, and then the user is", () =>
  withPage("scratch/game.html", {}, async (page) => {
    let dialogs = 0;
    page.on("dialog", (dialog) => (dialogs++, dialog.dismiss()));
    await drawsAll(page);
    await page.keyboard.press("1");
    await sees(page, { line: "1" });
    await page.evaluate(() => location.reload());
    await sees(page, { line: "1", closeRequests: 1 });
    await page.close({ runBeforeUnload: true });
    await sees(page, { line: "1", closeRequests: 2 });
    await page.reload();
    await sees(page, { line: "", closeRequests: 0 });
    assert.equal(dialogs, 2);
  }));

test("a key that is held while the page is left is up when it comes back", () =>
  withPage("scratch/game.html", {}, async (page) => {
    await drawsAll(page);
    await page.keyboard.down("a");
    await sees(page, { held: true });
    // Playwright turns the back-forward cache off, so this sends its events.
    await page.evaluate(() => {
      for (const type of ["pagehide", "pageshow"]) dispatchEvent(new PageTransitionEvent(type, { persisted: true }));
    });
    await sees(page, { held: false });
    await drawsAll(page);
  }));

test("a hidden tab holds no key down, and its time counts only if the scene asks", () => {
  // Headless Chromium never hides a tab, so this does to the page what hiding would. An hour passes each time.
  const HOUR = 3_600_000;
  const setUp = (page) => page.addInitScript((hour) => {
    const request = requestAnimationFrame;
    const now = performance.now.bind(performance);
    let skipped = 0;
    let show;
    let shown = Promise.resolve();
    performance.now = () => now() + skipped;
    window.requestAnimationFrame = (callback) => request((time) => shown.then(() => callback(time)));
    window.setHidden = (hidden) => {
      if (hidden) {
        shown = new Promise((resolve) => (show = resolve));
      } else {
        skipped += hour;
        show();
      }
      Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
  }, HOUR);
  return withPage("scratch/game.html", { setUp }, async (page) => {
    const hours = async () => Math.floor(JSON.parse(await page.getAttribute("canvas", "alt")).time / HOUR);
    await drawsAll(page);
    await page.keyboard.down("a");
    await sees(page, { held: true });
    await page.evaluate(() => window.setHidden(true));
    await page.setViewportSize({ width: 500, height: 400 });
    await sleep(1500);
    await sees(page, { pixels: [800, 600] });
    await page.evaluate(() => window.setHidden(false));
    await sees(page, { held: false, pixels: [500, 400] });
    await drawsAll(page);
    assert.equal(await hours(), 0);

    await page.keyboard.press("3");
    await sees(page, { line: "a3" });
    await page.evaluate(() => window.setHidden(true));
    await page.evaluate(() => window.setHidden(false));
    await eventually(async () => assert.equal(await hours(), 1));
  });
});

test("music is heard after the first gesture, and loops", async () => {
  const heard = { outputs: 0, seconds: 0, drawn: false };
  // The page reports by itself, since Playwright's questions count as gestures.
  async function setUp(page) {
    await page.exposeFunction("note", (key, amount) => (heard[key] += amount));
    await page.addInitScript(() => {
      window.AudioContext = new Proxy(AudioContext, { construct: (Real, args) => (window.note("outputs", 1), new Real(...args)) });
      const copy = AudioBuffer.prototype.copyToChannel;
      AudioBuffer.prototype.copyToChannel = function (samples, channel) {
        if (channel === 0 && samples.some((sample) => sample > 0.05)) window.note("seconds", this.duration);
        copy.call(this, samples, channel);
      };
      new MutationObserver(() => document.querySelector("canvas[alt^='{']") && window.note("drawn", 1))
        .observe(document, { subtree: true, attributes: true });
    });
  }
  await withPage("scratch/game.html", { setUp }, async (page) => {
    await eventually(() => assert.ok(heard.drawn));
    assert.equal(heard.outputs, 0);
    await page.mouse.click(10, 10);
    // The file is shorter than this.
    await eventually(() => assert.ok(heard.seconds > 3));
    assert.equal(heard.outputs, 1);
  });
});

test("an error, a panic and a missing file are shown on the page, as text", async () => {
  for (const [url, key, message] of [
    ["scratch/game.html", "e", /^<i>level<\/i>\.json: it is wrong$/],
    ["scratch/game.html", "p", /^The program panicked at .*game\.rs.*\n<b>on purpose<\/b>$/],
    ["scratch/elsewhere/game.html", null, /^files\/solid #1\.png: cannot fetch it: the server answered 404$/],
  ]) {
    await withPage(url, { expected: /./ }, async (page) => {
      if (key) await drawsAll(page).then(() => page.keyboard.press(key));
      assert.match(await page.innerText("[role=alert]"), message);
    });
  }
});
