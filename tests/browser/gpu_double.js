// Runs single shaders, and lists of jobs as the worker would, on the GPU.

import { Device } from "../../web/worker/gpu/device.js";
import { openGpu } from "../../web/worker/gpu/index.js";
import { Mirror } from "../../web/worker/gpu/mirror.js";
import { openEngine } from "../../web/worker/loader/engine.js";
import { Program } from "../../web/worker/loader/program.js";

const read = async (name) => (await fetch(`program/${name}`)).arrayBuffer();
const program = new Program(await read("kernels"));
const load = async (part) => {
  program.add(await read(part));
  program.wanted.delete(part);
};
const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);

export async function doJobs([opening, ...jobs]) {
  const gpu = (port) => openGpu(port, () => read("shaders"));
  const engine = openEngine(program, load, opening.update, { engine: "gpu" }, gpu);
  const answers = [];
  for (const job of [{ update: { field: 1, keeps: true } }, ...jobs]) {
    const { pictureOf, ...answer } = await engine.do(job, () => false);
    answers.push({ ...answer, isIncomplete: engine.isIncomplete });
  }
  engine.close();
  return JSON.stringify(answers, plain);
}

/** Each word of the record is a number, or an array of bits. Gives them as they are afterwards. */
export async function runShader([source, record]) {
  const library = await (await fetch("program/shaders")).json();
  const device = await Device.open(await navigator.gpu.requestAdapter(), library);
  const mirror = new Mirror(device, 0);
  const words = new Uint32Array(library.constants.RECORD_WORDS);
  const arrays = record.map((word, place) => {
    const array = word.length ? program.memory.allocate(word.length) : undefined;
    if (array) program.memory.words.set(word, array.address / 4);
    words[place] = array ? mirror.addressOf(array) : word;
    return array;
  });
  mirror.run([[device.kernel(source).run, mirror.record(words), 1]]);
  await mirror.readAll();
  device.gpu.destroy();
  return arrays.map((array) => array && [...new Uint32Array(array.copy().buffer)]);
}
