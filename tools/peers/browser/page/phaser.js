// The sprite workloads in Phaser: one SpriteGPULayer. Its shader tweens drift, and busy is written straight into its buffer.

import { boot } from "./phaser-game.js";
import { busyAngle, busyCell, busyTint, CELLS, DRIFT, driftSeconds, Members, SCALE } from "./workload.js";

/** @typedef {import("phaser").GameObjects.SpriteGPULayer} Layer */

// Where a member's values are in the layer's buffer, in floats. Each is followed by three that describe its tween.
const X = 0;
const Y = 4;
const ROTATION = 8;
const FRAME = 24;

/**
 * @param {Layer} layer
 * @param {Members} members
 */
function addBusy(layer, { phase }) {
  for (let index = 0; index < phase.length; index++) {
    const tint = busyTint(index);
    layer.addMember({ scaleX: SCALE, scaleY: SCALE, tintTopLeft: tint, tintTopRight: tint, tintBottomLeft: tint, tintBottomRight: tint });
  }
}

/**
 * @param {Layer} layer
 * @param {Members} members
 */
function addDrift(layer, { x, y, phase }) {
  const { sway, faded, xSeconds, ySeconds, turnSeconds, fadeSeconds } = DRIFT;
  for (let index = 0; index < phase.length; index++) {
    layer.addMember({
      x: { base: x[index] - sway, amplitude: 2 * sway, duration: 1000 * xSeconds, ease: "Sine.easeInOut" },
      y: { base: y[index] - sway, amplitude: 2 * sway, duration: 1000 * ySeconds, ease: "Sine.easeInOut" },
      rotation: { base: 0, amplitude: 2 * Math.PI, duration: 1000 * turnSeconds, ease: "Linear", yoyo: false },
      alpha: { base: 1, amplitude: faded - 1, duration: 1000 * fadeSeconds, ease: "Linear" },
      scaleX: SCALE,
      scaleY: SCALE,
      frame: Math.floor(phase[index]) % CELLS,
      creationTime: -1000 * driftSeconds(phase[index], 0),
    });
  }
}

/**
 * Writes only the four values that change, where `editMember` would encode all 42 again.
 * @param {Layer} layer
 * @param {Members} members
 * @param {Float32Array} frameIndices The layer's index for each cell.
 * @param {number} frame
 */
function updateBusy(layer, members, frameIndices, frame) {
  members.step();
  const { x, y, phase } = members;
  const floats = /** @type {Float32Array} */ (layer.submitterNode.instanceBufferLayout.buffer.viewF32);
  const stride = layer.getDataByteSize() / floats.BYTES_PER_ELEMENT;
  for (let index = 0, offset = 0; index < phase.length; index++, offset += stride) {
    floats[offset + X] = x[index];
    floats[offset + Y] = y[index];
    floats[offset + ROTATION] = busyAngle(phase[index], frame);
    floats[offset + FRAME] = frameIndices[busyCell(phase[index], frame)];
  }
  layer.setAllSegmentsNeedUpdate();
}

/** @type {import("./workload.js").Create} */
export async function create(canvas, { workload, sprites, sheet }) {
  const scene = await boot(canvas, sheet);
  const layer = scene.add.spriteGPULayer("sheet", sprites).setTimerPaused(true);
  const members = new Members(sprites);
  const busy = workload === "busy";
  (busy ? addBusy : addDrift)(layer, members);
  const indices = /** @type {Record<number, number>} */ (layer.frameDataIndices);
  const frameIndices = Float32Array.from({ length: CELLS }, (_, cell) => indices[cell]);

  return (frame) => {
    const milliseconds = (1000 * frame) / 60;
    if (busy) updateBusy(layer, members, frameIndices, frame);
    else layer.resetTimer(milliseconds);
    scene.game.step(milliseconds, 1000 / 60);
  };
}
