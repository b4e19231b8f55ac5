// Collects a frame's draws, and hands them to the GPU together.
import { MOST_CELLS } from "./textures.js";
import { SHADERS } from "./webgpu-shaders.js";
import { PIXEL_BYTES, REST_BYTES, SUMS, THREADS } from "./webgpu-sums.js";

/**
 * @typedef {object} Columns
 * @property {number} count
 * @property {number[]} columns their addresses, in words
 * @property {number} [largest] in CSS pixels: marks up to this size are summed, and not drawn
 *
 * @typedef {{ buffer: GPUBuffer, width: number, height: number }} Sums empty when first used
 *
 * @typedef {object} Inputs
 * @property {number[]} [extra] up to four numbers, which each shader explains
 * @property {Columns} [marks]
 * @property {number[]} [place] the field coordinates of the target's top left, and its scale
 * @property {boolean} [clears] its target first
 * @property {Sums} [sums]
 * @property {GPUTexture} [image]
 * @property {{ texture: GPUTexture, cells?: number[] }} [atlas]
 *
 * @typedef {Inputs & { shader: keyof typeof SHADERS, blend: keyof typeof BLENDS, target: GPUTexture }} Draw
 * @typedef {Inputs & { shader: keyof typeof SUMS, marks: Columns, sums: Sums, target?: undefined }} Sum
 */

/** @satisfies {Record<string, GPUBlendFactor[]>} */
const BLENDS = {
  replace: ["one", "zero"],
  sum: ["one", "one"],
  ink: ["one", "one-minus-src-alpha"],
  light: ["one", "one-minus-src"],
  erase: ["zero", "one-minus-src-alpha"],
};
const SLOT_WORDS = 64 * Math.ceil((24 + 4 * MOST_CELLS) / 64);

/** @type {WeakMap<GPUDevice, Draws>} */
const shared = new WeakMap();

export class Draws {
  /** @type {Map<string, any>} */
  #pipelines = new Map();
  /** @type {Map<number, GPUBuffer>} by their usage */
  #buffers = new Map();
  #gpu;
  #layouts;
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
    /** @type {(visibility: number, type: GPUBufferBindingType, ...more: object[]) => GPUBindGroupLayout} */
    const layout = (visibility, type, ...more) => {
      const types = ["uniform", "read-only-storage", type, type];
      const kinds = [...types.map((type) => ({ buffer: { type } })), ...more];
      const entries = kinds.map((kind, binding) => ({ ...kind, binding, visibility }));
      return gpu.createBindGroupLayout({ entries });
    };
    const { COMPUTE, VERTEX, FRAGMENT } = GPUShaderStage;
    const images = [{ sampler: {} }, { texture: {} }, { texture: { viewDimension: "2d-array" } }];
    this.#layouts = {
      sum: layout(COMPUTE, "storage"),
      draw: layout(VERTEX | FRAGMENT, "read-only-storage", ...images),
    };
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

  /** @param {(Draw | Sum)[]} draws @param {GPUBuffer} memory @param {number} alive */
  submit(draws, memory, alive) {
    const [gpu, uniforms] = [this.#gpu, this.#write(draws, alive)];
    const summed = [...new Set(draws.map(({ marks }) => marks))].filter((marks) => marks?.largest);
    const { STORAGE, INDIRECT } = GPUBufferUsage;
    const rests = this.#buffer(STORAGE | INDIRECT, REST_BYTES * Math.max(summed.length, 1));
    const encoder = gpu.createCommandEncoder();
    if (summed.length) encoder.clearBuffer(rests);
    /** @type {GPURenderPassEncoder | undefined} */
    let pass;
    for (const [index, draw] of draws.entries()) {
      const rest = REST_BYTES * Math.max(summed.indexOf(draw.marks), 0);
      const buffers = [
        { buffer: uniforms, offset: 4 * SLOT_WORDS * index, size: 4 * SLOT_WORDS },
        { buffer: memory },
        { buffer: draw.sums?.buffer ?? rests },
        { buffer: rests, offset: rest, size: REST_BYTES },
      ];
      if (draw.sums && draws.findIndex(({ sums }) => sums === draw.sums) === index)
        encoder.clearBuffer(draw.sums.buffer, 0, PIXEL_BYTES * draw.sums.width * draw.sums.height);
      if (!draw.target) {
        this.#sum(encoder, draw, buffers);
        continue;
      }
      const images = [
        this.#sampler,
        (draw.image ?? this.#blank).createView(),
        (draw.atlas?.texture ?? this.#blank).createView({ dimension: "2d-array" }),
      ];
      const view = draw.target.createView();
      pass ??= encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: draw.clears ? "clear" : "load", storeOp: "store" }],
      });
      pass.setPipeline(this.#pipeline(draw));
      pass.setBindGroup(0, this.#bind(this.#layouts.draw, [...buffers, ...images]));
      if (draw.marks?.largest) pass.drawIndirect(rests, rest);
      else pass.draw(6 * (draw.marks?.count ?? 1));
      if (draws[index + 1]?.target === draw.target) continue;
      pass.end();
      pass = undefined;
    }
    gpu.queue.submit([encoder.finish()]);
  }

  /** @param {GPUCommandEncoder} encoder @param {Sum} sum @param {GPUBindingResource[]} buffers */
  #sum(encoder, sum, buffers) {
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#pipeline(sum));
    pass.setBindGroup(0, this.#bind(this.#layouts.sum, buffers));
    pass.dispatchWorkgroups(Math.ceil(sum.marks.count / THREADS));
    pass.end();
  }

  /** @param {GPUBindGroupLayout} layout @param {GPUBindingResource[]} resources */
  #bind(layout, resources) {
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return this.#gpu.createBindGroup({ layout, entries });
  }

  /** @param {(Draw | Sum)[]} draws @param {number} alive */
  #write(draws, alive) {
    const floats = new Float32Array(SLOT_WORDS * draws.length);
    const words = new Uint32Array(floats.buffer);
    draws.forEach(({ target, marks, place: [left, top, scale] = [0, 0, 1], ...draw }, index) => {
      const at = SLOT_WORDS * index;
      floats.set(
        [target?.width ?? 0, target?.height ?? 0, scale, marks?.largest ?? 0, left, top],
        at,
      );
      if (draw.sums) words.set([draw.sums.width, draw.sums.height], at + 6);
      floats.set(draw.extra ?? [], at + 8);
      words.set(marks?.columns ?? [], at + 12);
      words.set(marks ? [marks.count, alive] : [], at + 20);
      floats.set(draw.atlas?.cells ?? [], at + 24);
    });
    const uniforms = this.#buffer(GPUBufferUsage.UNIFORM, floats.byteLength);
    this.#gpu.queue.writeBuffer(uniforms, 0, floats);
    return uniforms;
  }

  /** @param {number} usage @param {number} size the least that it must have */
  #buffer(usage, size) {
    const old = this.#buffers.get(usage);
    if (old && old.size >= size) return old;
    old?.destroy();
    const buffer = this.#gpu.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    this.#buffers.set(usage, buffer);
    return buffer;
  }

  /** @param {Draw | Sum} draw */
  #pipeline(draw) {
    const key = draw.target ? `${draw.shader} ${draw.blend} ${draw.target.format}` : draw.shader;
    if (!this.#pipelines.has(key)) this.#pipelines.set(key, this.#newPipeline(draw));
    return this.#pipelines.get(key);
  }

  /** @param {Draw | Sum} draw */
  #newPipeline(draw) {
    const gpu = this.#gpu;
    const code = draw.target ? SHADERS[draw.shader] : SUMS[draw.shader];
    const module = gpu.createShaderModule({ code });
    const bindGroupLayouts = [this.#layouts[draw.target ? "draw" : "sum"]];
    const layout = gpu.createPipelineLayout({ bindGroupLayouts });
    if (!draw.target) return gpu.createComputePipeline({ layout, compute: { module } });
    const [srcFactor, dstFactor] = BLENDS[draw.blend];
    const both = { srcFactor, dstFactor };
    const targets = [{ format: draw.target.format, blend: { color: both, alpha: both } }];
    return gpu.createRenderPipeline({ layout, vertex: { module }, fragment: { module, targets } });
  }
}
