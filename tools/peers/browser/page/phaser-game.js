// Starts Phaser, for both of its programs.

import Phaser from "phaser";

import { CELL, HEIGHT, WIDTH } from "./workload.js";

/**
 * Starts a game whose frames are stepped by the caller, and returns its scene.
 * @param {HTMLCanvasElement} canvas
 * @param {string} sheet
 * @returns {Promise<Phaser.Scene>}
 */
export function boot(canvas, sheet) {
  // Left to itself, Phaser asks for WebGL 1 with multisampling.
  const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, stencil: true });
  return new Promise((resolve) => {
    class Scene extends Phaser.Scene {
      preload() {
        this.load.spritesheet("sheet", sheet, { frameWidth: CELL, frameHeight: CELL });
      }

      create() {
        this.game.loop.stop();
        resolve(this);
      }
    }
    new Phaser.Game({
      type: Phaser.WEBGL,
      canvas,
      // Phaser's types allow only a 2D context here, but its WebGL renderer takes this one.
      context: /** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (context)),
      width: WIDTH,
      height: HEIGHT,
      banner: false,
      audio: { noAudio: true },
      scene: Scene,
    });
  });
}
