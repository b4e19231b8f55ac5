"""A whole frame on the GPU, beside three.js's compute particles."""

from contextlib import ExitStack

from tests.benchmarks.bench_gpu import ADAPTER, IS_REAL, gpu_browser
from tests.benchmarks.report import median_of, ratio
from tests.benchmarks.stepping import HEIGHT, WIDTH, opened

COUNTS, ROUNDS = (100_000, 1_000_000), 3
# On hardware one frame is too short to time.
FRAMES = 30 if IS_REAL else 1
# A dot's soft edge reaches this far beyond its radius, and three's sprite is as wide as both.
RADIUS, FEATHER = 0.4, 0.7
DARK = '<body style="margin: 0; background: #0b0d14; color: #eee; overflow: hidden">'
OURS = """<script src="pyfield/pyfield.js" data-runtime="lazy" data-paused data-engine="gpu"
data-adaptive="false" data-count="{count}" {options}></script>
<p data-body="attract" data-range="2000" style="margin: 440px 700px">Pull</p><script>
  window.frame = pyfield.ready.then(async (field) => {{
    await field.step(1);
    const {{ engine, engineReason }} = await field.stats();
    if (engine !== "gpu") throw new Error(engineReason);
    return () => field.step(1);
  }});
</script>"""
THREE = """<script type="importmap">{{ "imports": {{
  "three/webgpu": "/node_modules/three/build/three.webgpu.js",
  "three/tsl": "/node_modules/three/build/three.tsl.js"
}} }}</script><script>
  window.frame = import("/tests/benchmarks/three-particles.js").then(({{ open }}) => open({scene}));
</script>"""
THREES = ("sprites", "quads", "points")
PICTURES = {
    "plain dots": f'data-formation="none" data-size="{RADIUS}" data-opacity="0.3"',
    "the default picture": "",
    "with trails": 'data-trail="1"',
}
TIME = """async (frames) => {
  const [next, start] = [await frame, performance.now()];
  for (let left = frames; left--; ) await next();
  return (performance.now() - start) / frames;
}"""


def pages(count):
    for kind in THREES:
        scene = {"count": count, "width": WIDTH, "height": HEIGHT, "radius": RADIUS + FEATHER}
        yield f"three.js, {kind}", THREE.format(scene={**scene, "kind": kind})
    for name, options in PICTURES.items():
        yield name, OURS.format(count=count, options=options)


def frame_times(browser, url, count):
    """The pages take turns, after a first round that compiles their shaders."""
    with ExitStack() as stack:
        tabs = {}
        for name, html in pages(count):
            tabs[name] = stack.enter_context(opened(browser, url, DARK + html))
            tabs[name].evaluate(TIME, FRAMES)
        rounds = [[tab.evaluate(TIME, FRAMES) for tab in tabs.values()] for _ in range(ROUNDS)]
        times = dict(zip(tabs, zip(*rounds, strict=True), strict=True))
        return tabs[name].evaluate(ADAPTER), times


def run(browser, url):
    rows, ours = [], []
    with gpu_browser(browser) as own:
        for count in COUNTS:
            adapter, times = frame_times(own, url, count)
            rows += [median_of(f"{count:,} on {adapter}: {it}", times[it]) for it in times]
            sprites, *others = (times[f"three.js, {kind}"] for kind in THREES)
            rows += [ratio(f"{it}, against sprites", times[it], sprites, most=1) for it in PICTURES]
            for kind, theirs in zip(THREES[1:], others, strict=True):
                rows.append(ratio(f"plain dots, against {kind}", times["plain dots"], theirs))
            ours.append(times["the default picture"])
    return [*rows, ratio("ten times the particles", *reversed(ours), most=12)]
