// The landing page or, with `?demo=NAME`, that demo.

import { DEMOS } from "./catalog.js";
import { addKeyButtons, element, loadModule, noteFrame, query, showError } from "./player.js";

/**
 * @typedef {object} DemosModule
 * @property {(name: string, showsStatus: boolean, onFrame: typeof noteFrame) => void} start
 */

function showLanding() {
  const template = /** @type {HTMLTemplateElement} */ (element("card"));
  for (const { name, title, summary } of DEMOS) {
    const card = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
    card.querySelector("a")?.setAttribute("href", `index.html?demo=${name}`);
    card.querySelector("img")?.setAttribute("src", `pictures/${name}.jpg`);
    card.querySelector("h3")?.append(title);
    card.querySelector("p")?.append(summary);
    element("cards").append(card);
  }
  element("landing").hidden = false;
}

/** @param {string} name */
async function runDemo(name) {
  element("player").hidden = false;
  const demo = DEMOS.find((demo) => demo.name === name);
  if (!demo) throw new Error(`There is no demo “${name}”. There are ${DEMOS.map((demo) => demo.name).join(", ")}.`);
  document.title = `${demo.title} · kineograph`;
  element("name").textContent = demo.title;
  element("help").textContent = demo.help;
  addKeyButtons(demo.keys);
  /** @type {DemosModule} */
  const module = await loadModule("demos");
  module.start(name, query.get("overlay") !== "off", (frame, adapter) => {
    element("loading").hidden = true;
    noteFrame(frame, adapter);
  });
}

const name = query.get("demo");
if (name === null) showLanding();
else runDemo(name.toLowerCase()).catch(showError);
