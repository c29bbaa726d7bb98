// The workloads as docs/performance.md defines them, shared by the peers in the browser.

export const WIDTH = 1280;
export const HEIGHT = 720;
export const CELL = 32;
export const CELLS = 22;
export const COLUMNS = 8;
const SIZE = 4;
export const SCALE = SIZE / CELL;

/** How far drift sways each way, the alpha that it fades to, and the seconds that each tween takes one way. */
export const DRIFT = Object.freeze({ sway: 4, faded: 0.25, xSeconds: 1, ySeconds: 1.5, turnSeconds: 3, fadeSeconds: 2 });

/** The map's side in tiles, and its kinds of tile, of which the first few are animated. */
export const TILES = Object.freeze({ side: 4096, kinds: 16, animatedKinds: 4, stepMilliseconds: 100 });

/**
 * @typedef {object} Scene
 * @property {"busy" | "drift" | "tiles"} workload
 * @property {boolean} webgpu Whether to draw with WebGPU, and not WebGL2.
 * @property {number} sprites
 * @property {number} zoom Only tiles has one other than 1.
 * @property {string} sheet Its URL.
 */

/**
 * Sets a scene up on a canvas that has no context yet. The function that it returns updates and draws a frame.
 * @typedef {(canvas: HTMLCanvasElement, scene: Scene) => Promise<(frame: number) => void>} Create
 */

/** The sprites' state. Typed arrays are compact, and round to 32 bits as the native programs do. */
export class Members {
  /** @param {number} count */
  constructor(count) {
    this.x = new Float32Array(count);
    this.y = new Float32Array(count);
    this.vx = new Float32Array(count);
    this.vy = new Float32Array(count);
    this.phase = new Float32Array(count);
    let state = 1;
    const random = () => (state = (state * 16807) % 2147483647) / 2147483647;
    for (let index = 0; index < count; index++) {
      this.x[index] = random() * (WIDTH - SIZE);
      this.y[index] = random() * (HEIGHT - SIZE);
      this.vx[index] = 4 * random() - 2;
      this.vy[index] = 4 * random() - 2;
      this.phase[index] = random() * CELLS;
    }
  }

  /** Moves every member by one frame of busy. */
  step() {
    stepAxis(this.x, this.vx, WIDTH - SIZE);
    stepAxis(this.y, this.vy, HEIGHT - SIZE);
  }
}

/**
 * @param {Float32Array} positions
 * @param {Float32Array} velocities
 * @param {number} room
 */
function stepAxis(positions, velocities, room) {
  for (let index = 0; index < positions.length; index++) {
    const position = Math.fround(positions[index] + velocities[index]);
    positions[index] = position;
    if (position < 0 || position > room) velocities[index] = -velocities[index];
  }
}

/**
 * @param {number} phase
 * @param {number} frame
 */
export function busyCell(phase, frame) {
  return ((phase + (11 * frame) / 60) | 0) % CELLS;
}

/**
 * Clockwise, in radians.
 * @param {number} phase
 * @param {number} frame
 */
export function busyAngle(phase, frame) {
  return phase + 0.05 * frame;
}

/**
 * As 0xRRGGBB.
 * @param {number} index
 */
export function busyTint(index) {
  return (((index | 128) & 255) << 16) | ((((index >> 3) | 128) & 255) << 8) | 255;
}

/**
 * A sprite's own time in drift.
 * @param {number} phase
 * @param {number} frame
 */
export function driftSeconds(phase, frame) {
  return frame / 60 + (12 * phase) / CELLS;
}

/**
 * The kind that a cell of the map starts with.
 * @param {number} x
 * @param {number} y
 */
export function tileKind(x, y) {
  return (x * 7 + y * 13 + ((x * y) % 5)) % TILES.kinds;
}

/**
 * The cell that a frame changes, and its new kind.
 * @param {number} frame
 */
export function tileEdit(frame) {
  return { x: TILES.side / 2 + (frame % 16), y: TILES.side / 2, kind: TILES.animatedKinds + (frame % 12) };
}

/**
 * The point of the map that is in the middle of the screen.
 * @param {number} frame
 * @returns {[number, number]}
 */
export function tilesCentre(frame) {
  const middle = (TILES.side * CELL) / 2;
  return [middle + 4 * frame, middle + 2 * frame];
}
