// Shaders with their records on the GPU, ready to run in order.

/**
 * @import { Device } from "./device.js"
 * @import { Mirror, Place } from "./mirror.js"
 * @import { Shader } from "./writer.js"
 */

// A system resets a GPU that is busy with one piece of work for a second or two.
const MOST_TIMES_AT_ONCE = 4;

export class Dispatches {
  /** @type {{ pipeline: GPUComputePipeline, record: GPUBindGroup, groups: number }[]} */
  #bound = [];
  #version = -1;
  #device;
  #mirror;
  #shaders;

  /** @param {Device} device @param {Mirror} mirror @param {Shader[]} shaders */
  constructor(device, mirror, shaders) {
    this.#device = device;
    this.#mirror = mirror;
    this.#shaders = shaders;
    this.places = /** @type {Place[]} */ (
      shaders.flatMap(({ words }) => words.filter((word) => typeof word === "object"))
    );
  }

  get hasRun() {
    return this.#version >= 0;
  }

  /** Start on its shaders in the background. @returns {boolean} whether they are ready */
  compile() {
    return this.#shaders.map((shader) => this.#device.has(shader)).every(Boolean);
  }

  /** Its places must have been added to the mirror. @param {number} times */
  run(times) {
    if (this.#mirror.failure || !this.#shaders.length) return;
    if (this.#version !== this.#mirror.version) this.#bind();
    for (let left = times; left > 0; left -= MOST_TIMES_AT_ONCE)
      this.#device.submit((encoder) => {
        const pass = encoder.beginComputePass();
        pass.setBindGroup(0, this.#mirror.group);
        for (let time = 0; time < Math.min(left, MOST_TIMES_AT_ONCE); time++)
          for (const { pipeline, record, groups } of this.#bound) {
            pass.setPipeline(pipeline);
            pass.setBindGroup(1, record);
            pass.dispatchWorkgroups(groups);
          }
        pass.end();
      });
  }

  #bind() {
    const [device, mirror] = [this.#device, this.#mirror];
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const records = this.#shaders.map(({ words }) => {
      const record = device.gpu.createBuffer({ size: 16 * Math.ceil(words.length / 4), usage });
      const values = words.map((word) =>
        typeof word === "number" ? word : mirror.addressOf(word),
      );
      device.gpu.queue.writeBuffer(record, 0, Uint32Array.from(values));
      return record;
    });
    this.#bound = this.#shaders.map((shader, at) => ({
      pipeline: device.pipeline(shader),
      record: device.bindRecord(records[at], shader.preparesNext ? records[at + 1] : undefined),
      groups: shader.groups,
    }));
    this.#version = mirror.version;
  }
}
