// Reads words of a buffer on the GPU.
//
// WebGPU gives them only after an `await`, which a line such as `field.particles.x` cannot do. A
// canvas gives its pixels at once, so for that they are drawn.

import { LOST } from "./device.js";

/** @import { Device } from "./device.js" */

const WIDTH = 1024;
const MOST_WORDS = (WIDTH * 4096) / 2 - 1;
// It follows the words, and shows that the picture is ours.
const MARK = 0xa5c3;
// A pixel has half a word, in the high bits of its channels. Some browsers blur the lowest.
const SHADER = `
@group(0) @binding(0) var<storage> memory: array<u32>;
@group(0) @binding(1) var<uniform> part: vec2u;
@vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
}
@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let pixel = u32(at.y) * ${WIDTH} + u32(at.x);
  let half = select(${MARK}, memory[part.x + pixel / 2] >> (16 * (pixel & 1)), pixel / 2 < part.y);
  let channels = vec3u((half & 63) * 4 + 2, ((half >> 6) & 31) * 8 + 4, ((half >> 11) & 31) * 8 + 4);
  return vec4f(vec3f(channels) / 255, 1);
}`;

export class Readback {
  /** @type {GPUBuffer | undefined} */
  #staging;
  #drawn = new OffscreenCanvas(WIDTH, 1);
  #context = /** @type {GPUCanvasContext} */ (this.#drawn.getContext("webgpu"));
  #copy = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(WIDTH, 1).getContext("2d", { willReadFrequently: true })
  );
  #device;
  #pipeline;
  #part;

  /** @param {Device} device */
  constructor(device) {
    const [{ gpu }, format] = [device, navigator.gpu.getPreferredCanvasFormat()];
    this.#device = device;
    this.#context.configure({ device: gpu, format });
    const module = gpu.createShaderModule({ code: SHADER });
    const fragment = { module, targets: [{ format }] };
    this.#pipeline = gpu.createRenderPipeline({ layout: "auto", vertex: { module }, fragment });
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.#part = gpu.createBuffer({ size: 8, usage });
  }

  /** One at a time. @type {(buffer: GPUBuffer, start: number, words: Uint32Array) => Promise<void>} */
  async later(buffer, start, words) {
    const [device, size] = [this.#device, words.byteLength];
    if (!this.#staging || this.#staging.size < size) {
      this.#staging?.destroy();
      const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
      this.#staging = device.gpu.createBuffer({ size: 2 * size, usage });
    }
    const staging = this.#staging;
    device.submit((encoder) => encoder.copyBufferToBuffer(buffer, 4 * start, staging, 0, size));
    await staging.mapAsync(GPUMapMode.READ, 0, size).catch(() => (device.failure ||= LOST));
    if (device.failure) return;
    words.set(new Uint32Array(staging.getMappedRange(0, size)));
    staging.unmap();
  }

  /** @param {GPUBuffer} buffer @param {number} start @param {Uint32Array} words to fill */
  now(buffer, start, words) {
    for (let done = 0; done < words.length && !this.#device.failure; done += MOST_WORDS) {
      const some = words.subarray(done, done + MOST_WORDS);
      const pixels = this.#pixels(buffer, start + done, some.length);
      /** @param {number} at */
      const half = (at) =>
        ((pixels[at] >> 2) & 63) | ((pixels[at] >> 5) & 0x7c0) | ((pixels[at] >> 8) & 0xf800);
      if (half(2 * some.length) !== MARK) this.#device.failure ||= LOST;
      else for (let i = 0; i < some.length; i++) some[i] = half(2 * i) | (half(2 * i + 1) << 16);
    }
  }

  /** @param {GPUBuffer} buffer @param {number} start @param {number} length */
  #pixels(buffer, start, length) {
    const [{ gpu }, height] = [this.#device, Math.ceil((2 * length + 1) / WIDTH)];
    for (const canvas of [this.#drawn, this.#copy.canvas])
      if (canvas.height !== height) canvas.height = height;
    gpu.queue.writeBuffer(this.#part, 0, Uint32Array.of(start, length));
    const entries = [buffer, this.#part].map((one, binding) => ({
      binding,
      resource: { buffer: one },
    }));
    const group = gpu.createBindGroup({ layout: this.#pipeline.getBindGroupLayout(0), entries });
    this.#device.submit((encoder) => {
      const view = this.#context.getCurrentTexture().createView();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }],
      });
      pass.setPipeline(this.#pipeline);
      pass.setBindGroup(0, group);
      pass.draw(3);
      pass.end();
    });
    this.#copy.clearRect(0, 0, WIDTH, height);
    this.#copy.drawImage(this.#drawn, 0, 0);
    return new Uint32Array(this.#copy.getImageData(0, 0, WIDTH, height).data.buffer);
  }
}
