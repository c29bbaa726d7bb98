// The workloads in kineograph, which web/examples/bench.rs implements. It has the sheet built in.

import init, { Bench } from "kineograph";

/** @type {import("./workload.js").Create} */
export async function create(canvas, { webgpu, workload, sprites, zoom }) {
  await init();
  const bench = await Bench.create(canvas, webgpu, workload, sprites, zoom);
  return (frame) => bench.frame(frame);
}
