"""A step on the GPU, beside a shader for the same pull that is written by hand."""

import os
from contextlib import contextmanager
from types import SimpleNamespace

from pyfield.testing.browsers import CHROMIUM_FLAGS, find_browser
from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import opened
from tests.browser.gpu_support import FLAGS

IS_REAL = bool(os.environ.get("PYFIELD_REAL_GPU"))
COUNTS, BODIES, ROUNDS = (100_000, 1_000_000), (1, 10), 5
# Each round takes about so many steps of a particle under one body.
WORK = 32_000_000 * (100 if IS_REAL else 1)
PAGE = """<script src="pyfield/pyfield.js" data-runtime="lazy" data-paused data-engine="gpu"
data-count="1000" data-formation="none" data-render="none"></script>"""
BODY = """<div data-body="attract" data-range="2000" data-strength="0.5"
style="position: absolute; left: {}px; top: {}px; width: 2px; height: 2px"></div>"""
ADAPTER = """async () => {
  const { info } = await navigator.gpu.requestAdapter();
  return `${info.vendor} ${info.architecture}`;
}"""
# A call has a cost of its own, so both take the difference between a long one and a short one.
TIMED = """const timed = async (times) => {
    const start = performance.now();
    await run(times);
    return performance.now() - start;
  };
  await run(1);
  const ms = ((await timed(steps + 1)) - (await timed(1))) / steps;"""
OURS = """async ([count, steps]) => {
  const field = await pyfield.ready;
  await field.set({ count });
  const run = (times) => field.step(times);
  TIMED
  const { engine, engineReason } = await field.stats();
  if (engine !== "gpu") throw new Error(engineReason);
  return ms;
}""".replace("TIMED", TIMED)
# It has the pulls, the speed limit, damping and the edges. It keeps nothing for trails.
# Tuned, it is arranged as ours is for a software adapter: 32 rows a thread, and no loop of bodies.
BY_HAND = """async ([count, steps, places, isTuned]) => {
  const groups = Math.ceil(count / (isTuned ? 32 * 128 : 128));
  const pull = (body) => `{
    let offset = ${body}.xy - p.xy;
    let d = max(length(offset), 1);
    let w = max(1 - d * ${body}.z, 0);
    v += offset * (w * w * ${body}.w / d);
  }`;
  const [before, row, pulls] = isTuned
    ? [
        places.map((_, i) => `let b${i} = bodies[${i}];`).join(""),
        `for (var row = id.x; row < ${count}; row += ${128 * groups})`,
        places.map((_, i) => pull(`b${i}`)).join(""),
      ]
    : [
        "let row = id.x;",
        `if (row < ${count})`,
        `for (var i = 0; i < ${places.length}; i++) { let body = bodies[i]; ${pull("body")} }`,
      ];
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const code = `@group(0) @binding(0) var<storage, read_write> particles: array<vec4f>;
    @group(0) @binding(1) var<uniform> bodies: array<vec4f, ${places.length}>;
    @compute @workgroup_size(128) fn main(@builtin(global_invocation_id) id: vec3u) {
      ${before}
      ${row} {
        let p = particles[row];
        var v = p.zw;
        ${pulls}
        v *= 12 / max(length(v), 12);
        let size = vec2f(1460, 920);
        particles[row] = vec4f(fract((p.xy + v + 10) / size) * size - 10, v * 0.95);
      }
    }`;
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const holding = (values, usage) => {
    const size = values.byteLength;
    const buffer = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  };
  const start = new Float32Array(4 * count).map((_, i) => Math.random() * [1440, 900, 0, 0][i % 4]);
  const bodies = new Float32Array(places.flatMap((place) => [...place, 1 / 2000, 0.25]));
  const entries = [holding(start, GPUBufferUsage.STORAGE), holding(bodies, GPUBufferUsage.UNIFORM)]
    .map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const run = async (times) => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    while (times--) pass.dispatchWorkgroups(groups);
    pass.end();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
  };
  TIMED
  device.destroy();
  return ms;
}""".replace("TIMED", TIMED)


@contextmanager
def gpu_browser(browser):
    """With PYFIELD_REAL_GPU=1 it opens a window, which is where Chromium offers the hardware."""
    how = {"headless": not IS_REAL, "args": [*CHROMIUM_FLAGS, *FLAGS[: 2 if IS_REAL else None]]}
    path = find_browser(SimpleNamespace(chromium=browser.browser_type), "chromium")
    with browser.browser_type.launch(executable_path=path, **how) as own:
        yield own


def compare(page, places):
    adapter, rows, ours = page.evaluate(ADAPTER), [], {}
    for count in COUNTS:
        given = [count, round(WORK / count / len(places) ** 0.5), places]
        sides = [(OURS, given), (BY_HAND, [*given, False]), (BY_HAND, [*given, True])]
        rounds = [[page.evaluate(*side) for side in sides] for _ in range(ROUNDS)]
        ours[count], plain, tuned = zip(*rounds, strict=True)
        rows += [
            median_of(f"{count:,} x {len(places)} on {adapter}", ours[count]),
            median_of("by hand", plain),
            ratio("ratio", ours[count], plain, most=1.25),
            median_of("by hand, tuned", tuned),
            ratio("ratio", ours[count], tuned, most=1.25),
        ]
    return [*rows, ratio("ten times the particles", *reversed(ours.values()), most=12)]


def run(browser, url):
    rows = []
    with gpu_browser(browser) as own:
        for bodies in BODIES:
            places = [(720 + 67 * n * (-1) ** n, 450 + 40 * (n % 5) - 80) for n in range(bodies)]
            html = PAGE + "".join(BODY.format(x - 1, y - 1) for x, y in places)
            with opened(own, url, html) as page:
                rows += compare(page, places)
    return rows
