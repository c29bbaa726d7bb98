// The landing page, the manual, the download and the benchmark.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { DEMOS } from "../site/js/catalog.js";
import { BACKENDS, ROOT, TARGET, eventually, withPage } from "./support.js";

const SITE = path.join(TARGET, "web");
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const MANUAL = fs.readdirSync(path.join(ROOT, "docs")).filter((name) => name.endsWith(".md") && name !== "README.md");

const width = (page) => page.evaluate(() => document.documentElement.scrollWidth);

test("with no script, the landing page has a picture of each of the program's demos, and fits a phone", async () => {
  const help = execFileSync(path.join(TARGET, "debug/kineograph"), ["demo", "--help"], { encoding: "utf8" });
  const names = [...help.split("Options:")[0].matchAll(/^ +- (\w+):/gm)].map(([, name]) => name).sort();
  assert.deepEqual(DEMOS.map((demo) => demo.name).sort(), names);
  await withPage("site/index.html", { ...PHONE, javaScriptEnabled: false }, async (page) => {
    const cards = await page.$$eval("#cards a", (links) => links.map((link) => [link.getAttribute("href"), link.firstChild.naturalWidth]));
    assert.deepEqual(cards.sort(), names.map((name) => [`demo.html?demo=${name}`, 640]));
    assert.ok(await page.isVisible("text=Download the source"));
    assert.equal(await width(page), 360);
  });
});

test("every link leads somewhere on the site", () => {
  const pages = fs.readdirSync(SITE, { recursive: true }).filter((name) => name.endsWith(".html"));
  assert.ok(pages.includes("source/src/gpu/flipbook.rs.html"));
  for (const name of pages) {
    const file = path.join(SITE, name);
    const links = fs.readFileSync(file, "utf8").matchAll(/<\w+[^<>]* (?:href|src)="(?!https?:)([^"#?]*)[^"#]*#?([^"]*)"/g);
    for (const [, target, anchor] of links) {
      const content = fs.readFileSync(target ? path.resolve(file, "..", target) : file, "utf8");
      assert.ok(!anchor || content.includes(` id="${anchor}"`), `${name} links to ${target}#${anchor}`);
    }
  }
});

test("the manual's contents lead to each of its pages, and each fits a phone", () =>
  withPage("site/docs/index.html", PHONE, async (page) => {
    const links = await page.$$eval("article a", (links) => links.map((link) => link.href));
    for (const name of MANUAL) {
      const link = links.find((link) => link.endsWith(`/docs/${name.replace(".md", ".html")}`));
      assert.ok(link, name);
      await page.goto(link);
      const heading = fs.readFileSync(path.join(ROOT, "docs", name), "utf8").split("\n")[0];
      assert.equal(`# ${await page.innerText("h1")}`, heading);
      assert.equal(await width(page), 360, name);
    }
  }));

test("the download is a workspace that has what the landing page's commands name", () => {
  const names = fs.readFileSync(path.join(SITE, "kineograph.zip"), "latin1");
  for (const name of ["Cargo.lock", "crates/app/Cargo.toml", "lessons/examples/1_window.rs", "assets/fox/22.png"]) {
    assert.ok(names.includes(`kineograph/${name}`), name);
  }
  assert.ok(!names.includes("kineograph/target/") && !names.includes("kineograph/web/node_modules/"));
});

for (const backend of BACKENDS) {
  test(`the benchmark gives a table to copy, on ${backend}`, () =>
    withPage(`site/bench.html?backend=${backend}`, { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
      await page.selectOption("#sprites", "2000");
      await page.click("#run");
      await page.waitForSelector("#run:enabled");
      assert.equal(await page.textContent("output"), "Done.");
      await page.click("#copy");
      await eventually(async () => assert.equal(await page.textContent("output"), "Copied."));
      const [adapter, , , , ...rows] = (await page.evaluate(() => navigator.clipboard.readText())).trim().split("\n");
      assert.match(adapter, backend === "webgl" ? /swiftshader.*, on WebGL2$/i : /swiftshader.*, on WebGPU$/i);
      const cells = rows.map((row) => row.match(/^\| (\w+): .+ \| \d+\.\d\d \| \d+\.\d \|$/)?.[1]);
      assert.deepEqual(cells, ["busy", "drift", "tiles", "tiles"]);
    }));
}
