// Paints marks that are on the GPU, as painter.js does those in memory. A canvas keeps its kind of
// context for life, so this paints on one of its own, and the page's canvas shows the result.
import { bloomGrid, densityColors, densityGrid } from "./grids.js";
import { BLOOM_GAIN, FADES, LONGEST_STRETCH, WIDENING } from "./shapes.js";
import { Trails } from "./trails.js";
import { fill, loadAtlas, premultiplied } from "./webgpu-atlas.js";
import { Draws } from "./webgpu-draws.js";
import { FEW, largestAt, PIXEL_BYTES } from "./webgpu-sums.js";

/**
 * @import { Light, Screen } from "./painter.js"
 * @import { Atlas } from "./textures.js"
 * @import { Columns, Draw, Sum, Sums } from "./webgpu-draws.js"
 * @typedef {{ kind: "segments" | "points" | "sprites", marks: Columns, covers: number, softness: number }} Marks
 */

/** A density is counted in finer units than light is. */
const DENSITY_GAIN = 256;

export class GpuPainter {
  /** @type {Promise<void> | undefined} resolves when the latest picture is on the page's canvas */
  shown;
  /** @type {Light} */
  #light = {};
  /** @type {Marks[]} */
  #marks = [];
  /** @type {Columns[]} */
  #strokes = [];
  /** @type {{ marks: Columns, settings: number[] }[]} */
  #densities = [];
  /** @type {(Draw | Sum)[]} */
  #waiting = [];
  /** @type {Map<string, GPUTexture>} */
  #textures = new Map();
  /** @type {GPUBuffer | undefined} */
  #sumsBuffer;
  /** @type {(GPUTexture | GPUBuffer)[]} to destroy when the frame has gone to the GPU */
  #spent = [];
  /** @type {GPUTexture | undefined} the trails' light */
  #film;
  /** @type {GPUTexture | undefined} */
  #image;
  /** @type {GPUBuffer | undefined} */
  #memory;
  /** @type {Atlas | undefined} */
  #atlas;
  /** @type {ReturnType<typeof loadAtlas> | undefined} */
  #loadedAtlas;
  /** @type {ImageData | undefined} */
  #loadedMask;
  #canvas = new OffscreenCanvas(1, 1);
  #context = /** @type {GPUCanvasContext} */ (this.#canvas.getContext("webgpu"));
  #alive = 0;
  #gpu;
  #draws;
  #screen;
  #trails;

  /** @param {GPUDevice} device @param {Screen} screen */
  constructor(device, screen) {
    this.#gpu = device;
    this.#draws = Draws.of(device);
    this.#screen = screen;
    const format = navigator.gpu.getPreferredCanvasFormat();
    this.#context.configure({ device, format, alphaMode: "premultiplied" });
    this.#trails = new Trails(screen.canvas, screen.view, {
      move: (dx, dy) => this.#moveFilm([-dx, -dy, 1]),
      fade: (kept) => this.#moveFilm([0, 0, kept]),
      lay: (marks) => this.#lay(/** @type {any} */ (marks)),
      drop: () => (this.#film = undefined),
    });
  }

  get hasTrails() {
    return this.#trails.isLit;
  }

  /**
   * @param {GPUBuffer} memory where the next picture's marks are
   * @param {Atlas} [atlas]
   * @param {number} [alive] the address there of how many particles there are, if the marks' count may be late
   */
  use(memory, atlas, alive = 0) {
    if (atlas !== this.#atlas) this.#loadedAtlas = undefined;
    [this.#memory, this.#atlas, this.#alive] = [memory, atlas, alive];
    return this;
  }

  /** @param {Light} light */
  begin(light = {}) {
    this.#light = light;
    this.#trails.advance(light);
  }

  /** Numpy makes it, so it alone is in the CPU's memory. @type {import("./painter.js").Painter["image"]} */
  image(memory, address, width, height) {
    this.#image = this.#texture("image", width, height, "rgba8unorm");
    const bytes = new Uint8ClampedArray(memory.buffer, address, 4 * width * height);
    fill(this.#gpu, { texture: this.#image }, premultiplied(bytes), width);
  }

  /** @param {unknown} _memory @param {number} count @param {number[]} fields */
  density(_memory, count, ...[x, y, radius, alpha, ...settings]) {
    this.#densities.push({ marks: { count, columns: [x, y, radius, x, alpha] }, settings });
  }

  /** @param {unknown} _memory @param {number} count @param {number[]} columns */
  strokes(_memory, count, ...columns) {
    if (!this.#light.trail) return;
    this.#strokes.push({ count, columns });
    this.#trails.lay(/** @type {any} */ ({ count, columns }));
  }

  /** @param {unknown} _memory @param {number} count @param {number[]} fields */
  segments(_memory, count, ...fields) {
    this.#add("segments", count, fields.slice(0, 8), fields[8]);
  }

  /** @param {unknown} _memory @param {number} count @param {number[]} fields */
  points(_memory, count, ...fields) {
    this.#add("points", count, fields.slice(0, 5), fields[6], fields[5]);
  }

  /** @param {unknown} _memory @param {number} count @param {number[]} fields */
  sprites(_memory, count, ...fields) {
    this.#add("sprites", count, fields.slice(0, 8), fields[8]);
  }

  /** @param {boolean} isShown false for a step between two frames, which only adds to the trails */
  end(isShown = true) {
    if (isShown) this.#compose();
    const memory = /** @type {GPUBuffer} */ (this.#memory);
    if (this.#waiting.length) this.#draws.submit(this.#waiting, memory, this.#alive);
    for (const spent of this.#spent) spent.destroy();
    [this.#waiting, this.#spent] = [[], []];
    [this.#marks, this.#strokes, this.#densities] = [[], [], []];
    this.#image = undefined;
    if (!isShown) return;
    const show = () => this.#screen.show(this.#canvas);
    // A copy through main memory would hold up the thread until the GPU had finished.
    if (this.#screen.isOnGpu && !this.#gpu.adapterInfo?.isFallbackAdapter) show();
    else this.shown = this.#gpu.queue.onSubmittedWorkDone().then(show, () => {});
  }

  /** @type {(kind: Marks["kind"], count: number, columns: number[], covers: number, softness?: number) => void} */
  #add(kind, count, columns, covers, softness = 0) {
    this.#marks.push({ kind, marks: { count, columns }, covers, softness });
  }

  #compose() {
    const { canvas, view } = this.#screen;
    const { width, height } = canvas;
    if (this.#canvas.width !== width || this.#canvas.height !== height)
      Object.assign(this.#canvas, { width, height });
    const [target, draws] = [this.#context.getCurrentTexture(), this.#waiting];
    const [place, trails, { adds }] = [
      [view.left, view.top, view.scale],
      this.#trails,
      this.#light,
    ];
    // Every other pass comes first, as a tiled GPU pays for each return to the canvas.
    const layers = this.#densities.map((one, index) => this.#densityMap(one, index, target));
    const [picture, box] = [this.#image, view.fieldBox];
    if (picture)
      layers.unshift({ shader: "image", blend: "ink", target, image: picture, extra: box });
    if (this.#light.bloom > 0) layers.push(this.#bloom(target));
    const sums = this.#sumPoints(place);
    // In Firefox, the texture of a canvas that is not on the page still has the last picture.
    draws.push({ shader: "image", blend: "ink", target, clears: true }, ...layers);
    if (trails.isLit) {
      const extra = [trails.kept, +trails.adds];
      draws.push({ shader: "shownFilm", blend: "sum", target, image: this.#film, extra });
    }
    const lastSummed = this.#marks.filter(({ marks }) => marks.largest).at(-1);
    for (const one of this.#marks) {
      const { kind: shader, marks, covers, softness } = one;
      const blend = !covers && adds > 0 ? "light" : "ink";
      if (shader === "sprites") this.#drawSprites({ shader, blend, target, marks, place });
      else draws.push({ shader, blend, target, marks, place, extra: [softness] });
      // Small ones lie over large ones, which would hide them.
      if (one === lastSummed)
        draws.push({ shader: "summedPoints", blend, target, sums, extra: [adds] });
    }
    const { mask, maskBox: extra } = view;
    if (!mask) return;
    const image = this.#texture("mask", mask.width, mask.height, "rgba8unorm");
    if (mask !== this.#loadedMask) fill(this.#gpu, { texture: image }, mask.data, mask.width);
    this.#loadedMask = mask;
    draws.push({ shader: "image", blend: "erase", target, image, extra });
  }

  /** @param {Draw} draw */
  #drawSprites(draw) {
    this.#loadedAtlas ??= loadAtlas(this.#gpu, this.#atlas ?? []);
    const [atlas, isLight] = [this.#loadedAtlas, draw.blend === "light"];
    const cells = atlas.cells.length / 4;
    this.#waiting.push({ ...draw, atlas, extra: [cells, isLight ? 0 : -1] });
    // Emoji and images are ink, also among light.
    if (isLight && this.#atlas?.some((cell) => cell && !cell.tinted))
      this.#waiting.push({
        ...draw,
        atlas,
        blend: /** @type {const} */ ("ink"),
        extra: [cells, 1],
      });
  }

  /** @param {Columns} marks */
  #lay(marks) {
    const [{ canvas, view }, { left, top, from, to, kept, adds }] = [this.#screen, this.#trails];
    if (!this.#film) {
      this.#film = this.#texture("film", canvas.width, canvas.height);
      this.#waiting.push({ shader: "blank", blend: "replace", target: this.#film });
    }
    const place = [left / view.scale, top / view.scale, view.scale];
    const extra = [from, to, 1 / kept, +adds];
    const [target, draws] = [this.#film, this.#waiting];
    if (marks.count > FEW) {
      const sums = this.#sums(canvas);
      marks.largest = largestAt(view.scale);
      draws.push({ shader: "strokes", marks, sums, place, extra });
      draws.push({ shader: "summed", blend: "sum", target, sums, extra: [1] });
    }
    draws.push({ shader: "strokes", blend: "sum", target, marks, place, extra });
  }

  /** The small ones of every crowd of points. @param {number[]} place */
  #sumPoints(place) {
    const { canvas, view } = this.#screen;
    /** @type {Sums | undefined} */
    let sums;
    for (const { kind: shader, marks, covers, softness } of this.#marks) {
      if (shader !== "points" || covers || marks.count <= FEW) continue;
      sums ??= this.#sums(canvas);
      marks.largest = largestAt(view.scale) / (1 + Math.max(softness, 0));
      this.#waiting.push({ shader, marks, sums, place, extra: [softness, this.#light.adds] });
    }
    return sums;
  }

  /** @type {(mark: { marks: Columns, settings: number[] }, index: number, target: GPUTexture) => Draw} */
  #densityMap({ marks, settings: [spread, low, high] }, index, target) {
    const { x, y, side, columns, rows, box } = densityGrid(this.#screen.view, spread);
    const [a, b] = ["a", "b"].map((name) =>
      this.#texture(`density ${index}${name}`, columns, rows),
    );
    const sums = this.#sums(a);
    this.#waiting.push(
      { shader: "spots", marks, sums, place: [x, y, 1 / side], extra: [DENSITY_GAIN] },
      { shader: "summed", blend: "replace", target: a, sums, extra: [1 / DENSITY_GAIN] },
    );
    this.#blur(a, b);
    this.#blur(b, a);
    const texture = this.#texture(`colours ${index}`, 256, 1, "rgba8unorm");
    fill(this.#gpu, { texture }, densityColors(low, high, this.#light), 256);
    const atlas = { texture };
    return { shader: "shownDensity", blend: "ink", target, image: a, atlas, extra: box };
  }

  /** @param {number[]} extra */
  #moveFilm(extra) {
    const [image, { width, height }] = [this.#film, this.#screen.canvas];
    const name = image === this.#textures.get("film") ? "spare film" : "film";
    this.#film = this.#texture(name, width, height);
    this.#waiting.push({ shader: "movedFilm", blend: "replace", target: this.#film, image, extra });
  }

  /** @param {GPUTexture} target @returns {Draw} */
  #bloom(target) {
    const { x, y, side, columns, rows, box } = bloomGrid(this.#screen.view);
    const [{ bloom, adds, trail }, draws] = [this.#light, this.#waiting];
    const [a, b, c, d, e, f] = [1, 1, 2, 2, 4, 4].map((share, i) =>
      this.#texture(`bloom ${i}`, columns / share, rows / share),
    );
    const grid = { sums: this.#sums(a), place: [x, y, 1 / side] };
    for (const { kind, marks, covers } of this.#marks) {
      const shader = kind === "segments" ? "lines" : "spots";
      if (!covers) draws.push({ ...grid, shader, marks, extra: [1, adds] });
    }
    const stretch = Math.min(trail / FADES, LONGEST_STRETCH);
    for (const marks of this.#strokes)
      draws.push({ ...grid, shader: "lines", marks, extra: [stretch, adds] });
    draws.push({ ...grid, shader: "summed", blend: "replace", target: a, extra: [1] });
    this.#blur(a, b);
    this.#blur(b, c, [WIDENING[0], 0]);
    this.#blur(c, d);
    this.#blur(d, e, [WIDENING[1], 0]);
    this.#blur(e, f);
    this.#blur(f, e);
    this.#blur(e, d, [1, 0], "sum");
    this.#blur(d, b, [1, 0], "sum");
    const extra = [bloom * (adds ? BLOOM_GAIN.light : BLOOM_GAIN.ink), adds];
    draws.push({ shader: "shownBloom", blend: "replace", target: a, image: b, extra });
    return { shader: "image", blend: "ink", target, image: a, extra: box };
  }

  /** @type {(image: GPUTexture, target: GPUTexture, extra?: number[], blend?: Draw["blend"]) => void} */
  #blur(image, target, extra = [1, 0.5], blend = "replace") {
    this.#waiting.push({ shader: "blur", blend, target, image, extra });
  }

  /** Empty ones. One buffer serves each in turn. @param {{ width: number, height: number }} size @returns {Sums} */
  #sums({ width, height }) {
    const size = PIXEL_BYTES * width * height;
    if (!this.#sumsBuffer || this.#sumsBuffer.size < size) {
      if (this.#sumsBuffer) this.#spent.push(this.#sumsBuffer);
      const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
      this.#sumsBuffer = this.#gpu.createBuffer({ size, usage });
    }
    return { buffer: this.#sumsBuffer, width, height };
  }

  /** @type {(name: string, width: number, height: number, format?: GPUTextureFormat) => GPUTexture} */
  #texture(name, width, height, format) {
    const old = this.#textures.get(name);
    if (old?.width === width && old.height === height) return old;
    if (old) this.#spent.push(old);
    const texture = this.#draws.texture([width, height], format);
    this.#textures.set(name, texture);
    return texture;
  }
}
