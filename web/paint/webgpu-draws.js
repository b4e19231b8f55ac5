// Collects a frame's draws, and hands them to the GPU together.
import { MOST_CELLS, SHADERS } from "./webgpu-shaders.js";

/**
 * @typedef {{ count: number, columns: number[] }} Columns their addresses, in words
 * @typedef {object} Draw
 * @property {keyof typeof SHADERS} shader
 * @property {keyof typeof BLENDS} blend
 * @property {GPUTexture} target
 * @property {number[]} [extra] up to four numbers, which each shader explains
 * @property {Columns} [marks]
 * @property {number[]} [place] the field coordinates of the target's top left, and its scale
 * @property {GPUTexture} [image]
 * @property {{ texture: GPUTexture, cells: number[] }} [atlas]
 */

/** @satisfies {Record<string, GPUBlendFactor[]>} */
const BLENDS = {
  replace: ["one", "zero"],
  sum: ["one", "one"],
  ink: ["one", "one-minus-src-alpha"],
  light: ["one", "one-minus-src"],
  erase: ["zero", "one-minus-src-alpha"],
};
const SLOT_WORDS = 64 * Math.ceil((20 + 4 * MOST_CELLS) / 64);

/** @type {WeakMap<GPUDevice, Draws>} */
const shared = new WeakMap();

export class Draws {
  /** @type {Map<string, GPURenderPipeline>} */
  #pipelines = new Map();
  /** @type {GPUBuffer | undefined} */
  #uniforms;
  #gpu;
  #layout;
  #sampler;
  #blank;

  /** @param {GPUDevice} gpu */
  static of(gpu) {
    if (!shared.has(gpu)) shared.set(gpu, new Draws(gpu));
    return /** @type {Draws} */ (shared.get(gpu));
  }

  /** @param {GPUDevice} gpu */
  constructor(gpu) {
    this.#gpu = gpu;
    const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
    /** @type {Partial<GPUBindGroupLayoutEntry>[]} */
    const kinds = [
      { buffer: {} },
      { buffer: { type: "read-only-storage" } },
      { sampler: {} },
      { texture: {} },
      { texture: { viewDimension: "2d-array" } },
    ];
    const entries = kinds.map((kind, binding) => ({ ...kind, binding, visibility }));
    this.#layout = gpu.createBindGroupLayout({ entries });
    const linear = /** @type {const} */ ("linear");
    this.#sampler = gpu.createSampler({
      minFilter: linear,
      magFilter: linear,
      mipmapFilter: linear,
    });
    this.#blank = this.texture([1, 1], "rgba8unorm");
  }

  /** @param {number[]} size @param {GPUTextureFormat} format */
  texture(size, format = "rgba16float", mipLevelCount = 1) {
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_DST } = GPUTextureUsage;
    const usage = RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_DST;
    return this.#gpu.createTexture({ size, format, usage, mipLevelCount });
  }

  /** @param {Draw[]} draws @param {GPUBuffer} memory @param {GPUTexture[]} cleared first */
  submit(draws, memory, cleared) {
    const [gpu, buffer] = [this.#gpu, this.#write(draws)];
    const encoder = gpu.createCommandEncoder();
    /** @type {(target: GPUTexture, loadOp: GPULoadOp) => GPURenderPassEncoder} */
    const begin = (target, loadOp) =>
      encoder.beginRenderPass({
        colorAttachments: [{ view: target.createView(), loadOp, storeOp: "store" }],
      });
    for (const target of cleared) begin(target, "clear").end();
    /** @type {GPURenderPassEncoder | undefined} */
    let pass;
    draws.forEach((draw, index) => {
      pass ??= begin(draw.target, "load");
      const entries = [
        { buffer, offset: 4 * SLOT_WORDS * index, size: 4 * SLOT_WORDS },
        { buffer: memory },
        this.#sampler,
        (draw.image ?? this.#blank).createView(),
        (draw.atlas?.texture ?? this.#blank).createView({ dimension: "2d-array" }),
      ].map((resource, binding) => ({ binding, resource }));
      pass.setPipeline(this.#pipeline(draw));
      pass.setBindGroup(0, gpu.createBindGroup({ layout: this.#layout, entries }));
      pass.draw(6 * (draw.marks?.count ?? 1));
      if (draws[index + 1]?.target === draw.target) return;
      pass.end();
      pass = undefined;
    });
    gpu.queue.submit([encoder.finish()]);
  }

  /** @param {Draw[]} draws */
  #write(draws) {
    const floats = new Float32Array(SLOT_WORDS * draws.length);
    const words = new Uint32Array(floats.buffer);
    draws.forEach(({ target, place: [left, top, scale] = [0, 0, 1], ...draw }, index) => {
      const at = SLOT_WORDS * index;
      floats.set([target.width, target.height, scale, 0, left, top], at);
      floats.set(draw.extra ?? [], at + 8);
      words.set(draw.marks?.columns ?? [], at + 12);
      floats.set(draw.atlas?.cells ?? [], at + 20);
    });
    if (!this.#uniforms || this.#uniforms.size < floats.byteLength) {
      const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
      this.#uniforms = this.#gpu.createBuffer({ size: floats.byteLength, usage });
    }
    this.#gpu.queue.writeBuffer(this.#uniforms, 0, floats);
    return this.#uniforms;
  }

  /** @param {Draw} draw */
  #pipeline({ shader, blend, target: { format } }) {
    const [gpu, key] = [this.#gpu, `${shader} ${blend} ${format}`];
    let pipeline = this.#pipelines.get(key);
    if (!pipeline) {
      const module = gpu.createShaderModule({ code: SHADERS[shader] });
      const [srcFactor, dstFactor] = BLENDS[blend];
      const both = { srcFactor, dstFactor };
      pipeline = gpu.createRenderPipeline({
        layout: gpu.createPipelineLayout({ bindGroupLayouts: [this.#layout] }),
        vertex: { module },
        fragment: { module, targets: [{ format, blend: { color: both, alpha: both } }] },
      });
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }
}
