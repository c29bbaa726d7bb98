// A clear and one quad in plain wgpu, whatever the workload. web/examples/bench/floor.rs implements it.

import init, { Bench } from "kineograph";

/** @type {import("./workload.js").Create} */
export async function create(canvas, { webgpu }) {
  await init();
  const bench = await Bench.create(canvas, webgpu, "floor", 1, 1);
  return (frame) => bench.frame(frame);
}
