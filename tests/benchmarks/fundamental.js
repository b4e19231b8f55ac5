// Fundamental's integrator on a scene of ours, with nothing drawn.
const CORE = "/node_modules/@fundamental-engine/core/dist";
const [{ allForces, resolveBody }, { conditions }, { FieldStore }, { step }] = await Promise.all(
  ["conformance/run", "engine/conditions", "engine/field-store", "engine/integrator"].map(
    (path) => import(`${CORE}/${path}.js`),
  ),
);

const AMBIENT = { driftX: 0, wander: 1, orbit: 0.1, spread: 0, conv: 0 };

/** Milliseconds per step. Its spatial index is rebuilt only for forces that need one. */
export function stepMs({ width, height, count, bodies, warm, steps, neighbours }) {
  const store = new FieldStore();
  for (let made = 0; made < count; made++) {
    const [x, y, size] = [width, height, 1.8].map((span) => span * Math.random());
    store.add({ x, y, vx: 0, vy: 0, m: 1, heat: 0, size: size + 0.7, cap: null });
  }
  const env = { dx: 0, dy: 0, dist: 1, W: width, H: height, t: 0, frameN: 0, dt: 1, c: 12, G: 1 };
  Object.assign(env, {
    form: AMBIENT,
    spark() {},
    supernova() {},
    neighbors: (particle, radius) => store.neighbors(particle, radius),
  });
  const input = {
    store,
    env,
    conditions,
    forces: allForces(),
    bodies: bodies.map(({ forces, x, y, strength }) =>
      resolveBody({
        tokens: forces.split(" "),
        body: { cx: x, cy: y, hw: 50, hh: 20, range: 280, strength },
      }),
    ),
  };
  let start = 0;
  for (let frame = -warm; frame < steps; frame++) {
    if (frame === 0) start = performance.now();
    env.t = ++env.frameN / 60;
    if (neighbours) store.reindex();
    step(input);
  }
  return (performance.now() - start) / steps;
}
