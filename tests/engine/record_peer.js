// Runs scenes in Fundamental. Reads them as JSON, and prints the particles at the end of each.

import { json } from "node:stream/consumers";

const CORE = "../../node_modules/@fundamental-engine/core/dist";
const [{ allForces, resolveBody }, { conditions }, { FieldStore }, { step }, { parseBodyParams }] =
  await Promise.all(
    [
      "conformance/run",
      "engine/conditions",
      "engine/field-store",
      "engine/integrator",
      "engine/scanner",
    ].map((path) => import(`${CORE}/${path}.js`)),
  );

const STILL = { driftX: 0, wander: 0, orbit: 0, spread: 0, conv: 0 };

/** Its own reader takes the attributes, so that their units are compared too. */
function peerBody({ forces, rect: [left, top, width, height], attributes }) {
  const markup = new Map(Object.entries({ body: forces, ...attributes }));
  const params = parseBodyParams(markup);
  const box = { cx: left + width / 2, cy: top + height / 2, hw: width / 2, hh: height / 2 };
  return resolveBody({
    tokens: params.tokens,
    body: { ...params, ...box, on: markup.has("active") },
  });
}

/** Fundamental moves each particle before the next looks. In pyfield, all look and then all move. */
function neighboursAtStart(store) {
  const start = new FieldStore();
  const copies = new Map(store.particles.map((particle) => [particle, { ...particle }]));
  for (const copy of copies.values()) start.add(copy);
  start.reindex();
  return (particle, radius) => start.neighbors(copies.get(particle), radius);
}

function run({ bodies, before, steps }, width, height) {
  const store = new FieldStore();
  for (const index of before.x.keys()) {
    const values = Object.entries(before).map(([name, column]) => [name, column[index]]);
    store.add({ m: 1, cap: null, ...Object.fromEntries(values) });
  }
  const env = { dx: 0, dy: 0, dist: 1, W: width, H: height, dt: 1, c: 12, G: 1, form: STILL };
  env.spark = () => {};
  const input = { store, env, conditions, forces: allForces(), bodies: bodies.map(peerBody) };
  for (let frame = 0; frame < steps; frame++) {
    Object.assign(env, { frameN: frame, t: frame / 60, neighbors: neighboursAtStart(store) });
    step(input);
  }
  const column = (name) => [name, store.particles.map((particle) => particle[name])];
  return Object.fromEntries(["x", "y", "vx", "vy", "heat"].map(column));
}

const { cases, width, height } = await json(process.stdin);
console.log(JSON.stringify(cases.map((scene) => run(scene, width, height))));
