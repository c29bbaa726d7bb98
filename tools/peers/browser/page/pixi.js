// The workloads in PixiJS: one ParticleContainer, whose particles are updated on the CPU.

import { Assets, Particle, ParticleContainer, Rectangle, Texture, WebGLRenderer, WebGPURenderer } from "pixi.js";

import { busyAngle, busyCell, busyTint, CELL, CELLS, COLUMNS, DRIFT, driftSeconds, HEIGHT, Members, SCALE, WIDTH } from "./workload.js";

/**
 * @param {Particle[]} particles
 * @param {Members} members
 * @param {Texture[]} cells
 * @param {number} frame
 */
function updateBusy(particles, members, cells, frame) {
  members.step();
  const { x, y, phase } = members;
  for (let index = 0; index < particles.length; index++) {
    const particle = particles[index];
    particle.x = x[index];
    particle.y = y[index];
    particle.rotation = busyAngle(phase[index], frame);
    particle.texture = cells[busyCell(phase[index], frame)];
  }
}

/**
 * @param {Particle[]} particles
 * @param {Members} members
 * @param {number} frame
 */
function updateDrift(particles, { x, y, phase }, frame) {
  const { sway, faded, xSeconds, ySeconds, turnSeconds, fadeSeconds } = DRIFT;
  for (let index = 0; index < particles.length; index++) {
    const particle = particles[index];
    const seconds = driftSeconds(phase[index], frame);
    particle.x = x[index] - sway * Math.cos(seconds * (Math.PI / xSeconds));
    particle.y = y[index] - sway * Math.cos(seconds * (Math.PI / ySeconds));
    particle.rotation = seconds * ((2 * Math.PI) / turnSeconds);
    // `%` on floats is a slow library call.
    const cycles = seconds / (2 * fadeSeconds);
    particle.alpha = faded + (1 - faded) * Math.abs(2 * (cycles - Math.floor(cycles)) - 1);
  }
}

/** @type {import("./workload.js").Create} */
export async function create(canvas, { webgpu, workload, sprites, sheet }) {
  const renderer = webgpu ? new WebGPURenderer() : new WebGLRenderer();
  await renderer.init({ canvas, width: WIDTH, height: HEIGHT, background: 0, antialias: false, preferWebGLVersion: 2 });
  const { source } = /** @type {Texture} */ (await Assets.load(sheet));
  const cells = Array.from({ length: CELLS }, (_, cell) => {
    const frame = new Rectangle((cell % COLUMNS) * CELL, Math.floor(cell / COLUMNS) * CELL, CELL, CELL);
    return new Texture({ source, frame });
  });

  const busy = workload === "busy";
  const members = new Members(sprites);
  const particles = Array.from(members.phase, (phase, index) => new Particle({
    texture: cells[Math.floor(phase) % CELLS],
    anchorX: 0.5,
    anchorY: 0.5,
    scaleX: SCALE,
    scaleY: SCALE,
    tint: busy ? busyTint(index) : 0xffffff,
  }));
  // Only what changes is uploaded in each frame.
  const dynamicProperties = { position: true, rotation: true, uvs: busy, color: !busy };
  const container = new ParticleContainer({ particles, dynamicProperties });
  container.update();

  return (frame) => {
    if (busy) updateBusy(particles, members, cells, frame);
    else updateDrift(particles, members, frame);
    renderer.render(container);
  };
}
