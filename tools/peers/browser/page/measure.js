// Times the frames of one program on the page's canvas.

const WARM_UP_FRAMES = 3;

/**
 * @typedef {object} Job
 * @property {string} program The name of a module in this folder.
 * @property {import("./workload.js").Scene} scene
 * @property {number} frames
 * @property {boolean} capture
 */

/**
 * Reads a pixel of the canvas, since `finish` does not wait in Chromium. It restores the bindings, which a renderer
 * may have cached.
 * @param {WebGL2RenderingContext} gl
 */
function waitForGpu(gl) {
  const framebuffer = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
  const packBuffer = gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, packBuffer);
  // A read that fails has not waited, and a lost context draws nothing in no time.
  if (pixel[3] === 0) throw new Error(`the canvas is transparent or cannot be read (GL error ${gl.getError()})`);
}

/** @param {number[]} times */
function median(times) {
  const measured = times.slice(WARM_UP_FRAMES).sort((a, b) => a - b);
  return measured[Math.floor(measured.length / 2)];
}

/**
 * The name of the adapter that a program has opened on the canvas, and a function that waits for it.
 * @param {HTMLCanvasElement} canvas
 * @returns {{ adapter: string, wait: () => unknown }}
 */
function adapterOf(canvas) {
  const gl = canvas.getContext("webgl2");
  if (gl) {
    const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
    return { adapter: String(name), wait: () => waitForGpu(gl) };
  }
  const device = /** @type {GPUCanvasContext | null} */ (canvas.getContext("webgpu"))?.getConfiguration()?.device;
  if (!device) throw new Error("the canvas's context is neither WebGL2 nor WebGPU");
  return { adapter: `WebGPU on ${device.adapterInfo.architecture}`, wait: () => device.queue.onSubmittedWorkDone() };
}

/**
 * Returns the median times, and the last frame as a PNG in a data URL if the job asks for it.
 * @param {Job} job
 */
export async function measure({ program, scene, frames, capture }) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  /** @type {{ create: import("./workload.js").Create }} */
  const { create } = await import(`./${program}.js`);
  const draw = await create(canvas, scene);
  // PixiJS on WebGPU takes the canvas's context only when it first draws.
  let opened = null;

  const scriptTimes = [];
  const frameTimes = [];
  let picture = null;
  for (let frame = 0; frame < WARM_UP_FRAMES + frames; frame++) {
    // A task for each frame, as in a game: WebGL updates its fences only between tasks.
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    draw(frame);
    scriptTimes.push(performance.now() - began);
    // A canvas keeps its picture only until the task ends.
    if (capture) picture = canvas.toDataURL();
    opened ??= adapterOf(canvas);
    await opened.wait();
    frameTimes.push(performance.now() - began);
  }
  return { adapter: opened?.adapter, cpu_ms: median(scriptTimes), frame_ms: median(frameTimes), picture };
}
