// The workload `tiles` in Phaser: one TilemapGPULayer, whose shader reads a data texture and animates the tiles.

import Phaser from "phaser";

import { boot } from "./phaser-game.js";
import { CELL, CELLS, tileEdit, tileKind, TILES, tilesCentre } from "./workload.js";

/** @typedef {Phaser.Tilemaps.TilemapGPULayer} Layer */

/**
 * The tileset's data, as Phaser would parse it from Tiled.
 * @returns {Record<number, object>}
 */
function animations() {
  const { animatedKinds, stepMilliseconds: duration } = TILES;
  return Array.from({ length: animatedKinds }, (_, kind) => ({
    animation: Array.from({ length: CELLS }, (_, step) => ({ tileid: (kind + step) % CELLS, duration, startTime: step * duration })),
    animationDuration: CELLS * duration,
  }));
}

/**
 * All cells of a kind share one `Tile`. Phaser's parsers make one for each cell, which would take gigabytes, and this
 * layer does not read their positions.
 * @param {Phaser.Scene} scene
 */
function addLayer(scene) {
  const { side, kinds } = TILES;
  const size = { width: side, height: side, tileWidth: CELL, tileHeight: CELL };
  const data = new Phaser.Tilemaps.LayerData(size);
  const tiles = Array.from({ length: kinds }, (_, kind) => new Phaser.Tilemaps.Tile(data, kind, 0, 0, CELL, CELL, CELL, CELL));
  data.data = Array.from({ length: side }, (_, y) => Array.from({ length: side }, (_, x) => tiles[tileKind(x, y)]));
  const map = new Phaser.Tilemaps.Tilemap(scene, new Phaser.Tilemaps.MapData({ ...size, layers: [data] }));
  const tileset = /** @type {Phaser.Tilemaps.Tileset} */ (map.addTilesetImage("sheet"));
  tileset.tileData = animations();
  return { layer: /** @type {Layer} */ (map.createLayer(0, tileset, 0, 0, true)), tiles };
}

/**
 * With a linear filter, Phaser 4.3 draws animated tiles wrongly: it clamps their coordinates to the cell whose number is
 * the animation's offset. This looks the frame up before the clamp, still once for a pixel.
 * @param {Layer} layer
 */
function fixAnimatedTiles(layer) {
  const { renderNodes } = /** @type {Phaser.Renderer.WebGL.WebGLRenderer} */ (layer.scene.renderer);
  const node = /** @type {Phaser.Renderer.WebGL.RenderNodes.SubmitterTilemapGPULayer} */ (renderNodes.getNode("SubmitterTilemapGPULayer"));
  const { shaderName, vertexSource, fragmentSource } = /** @type {Record<string, string>} */ (node.config);
  const line = "vec2 texelCoord = getTileTexelCoord(tile);";
  if (!fragmentSource.includes(line)) throw new Error("Phaser's tile shader has changed, and may no longer need the fix");
  const fix = "if (tile.animated) { tile.index = animationIndex(tile.index); tile.animated = false; }";
  node.programManager.setBaseShader(shaderName, vertexSource, fragmentSource.replace(line, fix + line));
}

/**
 * Uploads one texel. Phaser's own way, `generateLayerDataTexture`, encodes and uploads the whole map.
 * @param {Layer} layer
 * @param {number} x
 * @param {number} y
 * @param {Phaser.Tilemaps.Tile} tile One that is not animated, so that its texel is only its index.
 */
function setStillTile(layer, x, y, tile) {
  layer.layer.data[y][x] = tile;
  const { gl, glTextureUnits } = /** @type {Phaser.Renderer.WebGL.WebGLRenderer} */ (layer.scene.renderer);
  glTextureUnits.bind(layer.layerDataTexture, 0);
  // The texture's rows go from the bottom up.
  gl.texSubImage2D(gl.TEXTURE_2D, 0, x, TILES.side - 1 - y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(tile.index, 0, 0, 0));
}

/** @type {import("./workload.js").Create} */
export async function create(canvas, { sheet, zoom }) {
  const scene = await boot(canvas, sheet);
  const { layer, tiles } = addLayer(scene);
  fixAnimatedTiles(layer);
  layer.setTimerPaused(true);
  const camera = scene.cameras.main.setZoom(zoom);

  return (frame) => {
    const milliseconds = (1000 * frame) / 60;
    const { x, y, kind } = tileEdit(frame);
    setStillTile(layer, x, y, tiles[kind]);
    camera.centerOn(...tilesCentre(frame));
    // At the very end of a step, Phaser's shader still shows that step.
    layer.resetTimer(milliseconds + 1);
    scene.game.step(milliseconds, 1000 / 60);
  };
}
