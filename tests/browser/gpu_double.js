// Runs single shaders, and lists of jobs as the worker would, on the GPU.

import { GpuPort, WorkerGpu } from "../../web/worker/gpu/index.js";
import { openEngine } from "../../web/worker/loader/engine.js";
import { Program } from "../../web/worker/loader/program.js";

const SHADERS = "program/shaders";
const read = async (name) => (await fetch(`program/${name}`)).arrayBuffer();
const program = new Program(await read("kernels"));
const load = async (part) => {
  program.add(await read(part));
  program.wanted.delete(part);
};
const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);

let counts;
const counting = (owner, name, amount = () => 1) => {
  const original = owner.prototype[name];
  owner.prototype[name] = function (...given) {
    if (counts) counts[name] = (counts[name] ?? 0) + amount(...given);
    return original.apply(this, given);
  };
};
counting(GPUComputePassEncoder, "dispatchWorkgroups", (groups) => Number(groups > 1));
counting(GPUQueue, "writeBuffer", (_, __, words) => words.byteLength);
counting(GPUBuffer, "mapAsync", (_, __, size) => size);
counting(OffscreenCanvasRenderingContext2D, "getImageData");

/** Each answer says what its job has asked of the GPU, in `counts`. */
export async function doJobs([opening, ...jobs]) {
  const gpu = (host) => WorkerGpu.open(host, program, SHADERS);
  const engine = openEngine(program, load, opening.update, { engine: "gpu" }, gpu);
  const answers = [];
  for (const job of [{ update: { field: 1, keeps: true } }, ...jobs]) {
    counts = {};
    const { pictureOf, ...answer } = await engine.do(job, () => false);
    pictureOf?.([null, null]);
    answers.push({ ...answer, counts, isIncomplete: engine.isIncomplete });
  }
  engine.close();
  return JSON.stringify(answers, plain);
}

/** Each word of the record is a number, or an array of bits. Gives them as they are afterwards. */
export async function runShader([shader, record, job]) {
  const port = await GpuPort.open(program.memory.wasm, SHADERS);
  await port.load("gpu");
  const arrays = record.map((word) => word.length && program.memory.allocate(word.length));
  const words = record.map((word, place) => {
    if (!word.length) return word;
    program.memory.words.set(word, arrays[place].address / 4);
    return [arrays[place].address, word.length, 0, word.length > 1 ? "array" : "block"];
  });
  const other = [program.memory.allocate(64).address, 64, 0, "block"];
  port.enter(other, 0);
  const rows = Math.max(...record.map((word) => word.length ?? 0));
  port.run(port.link([["each", shader, rows, words, [other, other, other]]], job), 1, false);
  port.leave();
  return arrays.map((array) => array && [...new Uint32Array(array.copy().buffer)]);
}
