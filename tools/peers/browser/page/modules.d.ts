// What wasm-bindgen generates from web/examples/bench.rs, declared here so that checking types needs no build.
declare module "kineograph" {
  export default function init(): Promise<unknown>;
  export class Bench {
    static create(canvas: HTMLCanvasElement, webgpu: boolean, workload: string, sprites: number, zoom: number): Promise<Bench>;
    frame(frame: number): void;
  }
}
