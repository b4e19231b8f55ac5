// Does lists of jobs as the worker would, and prints the answers. Each list is a field of its own.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { openEngine } from "../../web/worker/loader/engine.js";
import { Program } from "../../web/worker/loader/program.js";

const read = async (name) => new Uint8Array(await readFile(join(process.argv[2], name))).buffer;
const program = new Program(await read("kernels"));
const load = async (part) => {
  program.add(await read(part));
  program.wanted.delete(part);
};

function marksOf({ memory, calls, light }, settings) {
  const marks = calls.map(([kind, count, ...fields]) => {
    const columns = fields.length - settings[kind];
    const values = fields.map((field, at) =>
      at < columns ? [...new Float32Array(memory.buffer, field, count)] : field,
    );
    return [kind, ...values];
  });
  return { marks, light };
}

const { lists, settings } = JSON.parse(await new Response(process.stdin).text());
const all = [];
for (const [opening, ...jobs] of lists) {
  const engine = openEngine(program, load, opening.update, opening.args[0]);
  if (engine.error) {
    all.push([engine]);
    continue;
  }
  const answers = [];
  for (const job of [{ update: { field: 1, keeps: true } }, ...jobs]) {
    const { pictureOf, ...answer } = await engine.do(job, () => false);
    if (pictureOf) answer.picture = marksOf(pictureOf([null, null]), settings);
    if (job.handOver) Object.assign(answer, { markup: engine.markup(true), state: engine.state() });
    answers.push({ ...answer, isIncomplete: engine.isIncomplete });
  }
  engine.close();
  all.push(answers);
}
const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
process.stdout.write(JSON.stringify(all, plain));
