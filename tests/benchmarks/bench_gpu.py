"""A step on the GPU, beside a shader for the same pull that is written by hand."""

import os
from types import SimpleNamespace

from pyfield.testing.browsers import CHROMIUM_FLAGS, find_browser
from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import opened
from tests.browser.gpu_support import FLAGS

COUNTS, STEPS, ROUNDS = (100_000, 1_000_000), 4, 3
PAGE = """<script src="pyfield/pyfield.js" data-runtime="lazy" data-paused data-engine="gpu"
data-count="1000" data-formation="none" data-render="none"></script>
<p data-body="attract" data-range="2000" style="margin: 400px 700px">Pull</p>"""
ADAPTER = """async () => {
  const { info } = (await navigator.gpu?.requestAdapter()) ?? {};
  return info && `${info.vendor} ${info.architecture}`;
}"""
OURS = """async ([count, steps]) => {
  const field = await pyfield.ready;
  await field.set({ count });
  await field.step(1);
  const start = performance.now();
  await field.step(steps);
  const ms = (performance.now() - start) / steps;
  const { engine, engineReason } = await field.stats();
  if (engine !== "gpu") throw new Error(engineReason);
  return ms;
}"""
# It has the pull, the speed limit, damping and the edges, and none of a body's other features.
BY_HAND = """async ([count, steps]) => {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const code = `@group(0) @binding(0) var<storage, read_write> particles: array<vec4f>;
    @compute @workgroup_size(128) fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= arrayLength(&particles)) { return; }
      let p = particles[id.x];
      let offset = vec2f(720, 450) - p.xy;
      let d = max(length(offset), 1);
      let falloff = max(1 - d / 2000, 0);
      var v = p.zw + offset / d * falloff * falloff * 0.25;
      v *= min(12 / max(length(v), 1e-6), 1);
      let size = vec2f(1440, 900);
      particles[id.x] = vec4f(fract((p.xy + v) / size) * size, v * 0.95);
    }`;
  const module = device.createShaderModule({ code });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const buffer = device.createBuffer({ size: 16 * count, usage: GPUBufferUsage.STORAGE });
  const entries = [{ binding: 0, resource: { buffer } }];
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const run = async (times) => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    while (times--) pass.dispatchWorkgroups(Math.ceil(count / 128));
    pass.end();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
  };
  await run(1);
  const start = performance.now();
  await run(steps);
  const ms = (performance.now() - start) / steps;
  device.destroy();
  return ms;
}"""


def run(browser, url):
    """With PYFIELD_REAL_GPU=1 it opens a window, which is where Chromium offers the hardware."""
    is_real = bool(os.environ.get("PYFIELD_REAL_GPU"))
    how = {"headless": not is_real, "args": [*CHROMIUM_FLAGS, *FLAGS[: 2 if is_real else None]]}
    path = find_browser(SimpleNamespace(chromium=browser.browser_type), "chromium")
    rows, ours = [], {}
    with (
        browser.browser_type.launch(executable_path=path, **how) as own,
        opened(own, url, PAGE) as page,
    ):
        adapter = page.evaluate(ADAPTER)
        for count in COUNTS:
            rounds = [
                [page.evaluate(script, [count, STEPS]) for script in (OURS, BY_HAND)]
                for _ in range(ROUNDS)
            ]
            ours[count], theirs = zip(*rounds, strict=True)
            rows += [
                median_of(f"{count:,} on {adapter}", ours[count]),
                median_of("by hand", theirs),
                ratio("ratio", ours[count], theirs, most=1.25),
            ]
    return [*rows, ratio("ten times the particles", *reversed(ours.values()), most=12)]
