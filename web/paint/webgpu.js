// Paints marks that are on the GPU, as painter.js does those in memory. A canvas keeps its kind of
// context for life, so this paints on one of its own, and the page's canvas shows the result.
import { BLOOM_CELL, BLOOM_GAIN, FADES, LONGEST_STRETCH, WIDENING } from "./shapes.js";
import { cellsOf, TEXTURE_SIDE, TOP_LEVEL } from "./textures.js";
import { Trails } from "./trails.js";
import { Draws } from "./webgpu-draws.js";
import { MOST_CELLS } from "./webgpu-shaders.js";

/**
 * @import { Light, Screen } from "./painter.js"
 * @import { Atlas } from "./textures.js"
 * @import { Columns, Draw } from "./webgpu-draws.js"
 * @typedef {{ kind: "segments" | "points" | "sprites", marks: Columns, covers: number, softness: number }} Marks
 */

export const KINDS = ["strokes", "segments", "points", "sprites"];

export class GpuPainter {
  /** @type {Promise<void> | undefined} resolves when the latest picture is on the page's canvas */
  shown;
  /** @type {Light} */
  #light = {};
  /** @type {Marks[]} */
  #marks = [];
  /** @type {Columns[]} */
  #strokes = [];
  /** @type {Draw[]} */
  #waiting = [];
  /** @type {GPUTexture[]} */
  #cleared = [];
  /** @type {Map<string, GPUTexture>} */
  #textures = new Map();
  /** @type {GPUTexture[]} to destroy when the frame has gone to the GPU */
  #spent = [];
  /** @type {GPUTexture | undefined} the trails' light */
  #film;
  /** @type {GPUBuffer | undefined} */
  #memory;
  /** @type {Atlas | undefined} */
  #atlas;
  /** @type {Draw["atlas"]} */
  #loadedAtlas;
  /** @type {ImageData | undefined} */
  #loadedMask;
  #canvas = new OffscreenCanvas(1, 1);
  #context = /** @type {GPUCanvasContext} */ (this.#canvas.getContext("webgpu"));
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

  /** @param {GPUBuffer} memory where the next picture's marks are @param {Atlas} [atlas] */
  use(memory, atlas) {
    if (atlas !== this.#atlas) this.#loadedAtlas = undefined;
    [this.#memory, this.#atlas] = [memory, atlas];
    return this;
  }

  /** @param {Light} light */
  begin(light = {}) {
    this.#light = light;
    this.#trails.advance(light);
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
    if (this.#waiting.length) this.#draws.submit(this.#waiting, memory, this.#cleared);
    for (const texture of this.#spent) texture.destroy();
    [this.#waiting, this.#cleared, this.#spent, this.#marks, this.#strokes] = [[], [], [], [], []];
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
    const [target, draws, trails] = [
      this.#context.getCurrentTexture(),
      this.#waiting,
      this.#trails,
    ];
    const place = [view.left, view.top, view.scale];
    // A canvas's texture starts clear, and there must be a draw for it to be shown.
    draws.push({ shader: "image", blend: "ink", target });
    if (this.#light.bloom > 0) this.#bloom(target);
    if (trails.isLit) {
      const extra = [trails.kept, +trails.adds];
      draws.push({ shader: "shownFilm", blend: "sum", target, image: this.#film, extra });
    }
    for (const { kind: shader, marks, covers, softness } of this.#marks) {
      const blend = !covers && this.#light.adds > 0 ? "light" : "ink";
      if (shader !== "sprites") {
        draws.push({ shader, blend, target, marks, place, extra: [softness] });
        continue;
      }
      this.#loadedAtlas ??= this.#loadAtlas();
      const atlas = this.#loadedAtlas;
      const [draw, cells] = [{ shader, target, marks, place, atlas }, atlas.cells.length / 4];
      draws.push({ ...draw, blend, extra: [cells, blend === "light" ? 0 : -1] });
      // Emoji and images are ink, also among light.
      if (blend === "light" && this.#atlas?.some((cell) => cell && !cell.tinted))
        draws.push({ ...draw, blend: "ink", extra: [cells, 1] });
    }
    const { mask, maskBox: extra } = view;
    if (!mask) return;
    const image = this.#texture("mask", mask.width, mask.height, "rgba8unorm");
    if (mask !== this.#loadedMask) this.#fill({ texture: image }, mask.data, mask.width);
    this.#loadedMask = mask;
    draws.push({ shader: "image", blend: "erase", target, image, extra });
  }

  /** @param {Columns} marks */
  #lay(marks) {
    const [{ canvas, view }, { left, top, from, to, kept, adds }] = [this.#screen, this.#trails];
    if (!this.#film) {
      this.#film = this.#texture("film", canvas.width, canvas.height);
      this.#cleared.push(this.#film);
    }
    const place = [left / view.scale, top / view.scale, view.scale];
    const extra = [from, to, 1 / kept, +adds];
    this.#waiting.push({
      shader: "strokes",
      blend: "sum",
      target: this.#film,
      marks,
      place,
      extra,
    });
  }

  /** @param {number[]} extra */
  #moveFilm(extra) {
    const [image, { width, height }] = [this.#film, this.#screen.canvas];
    const name = image === this.#textures.get("film") ? "spare film" : "film";
    this.#film = this.#texture(name, width, height);
    this.#waiting.push({ shader: "movedFilm", blend: "replace", target: this.#film, image, extra });
  }

  /** Its cells lie alike on every canvas of a field. @param {GPUTexture} target */
  #bloom(target) {
    const { left, top, width, height, scale } = this.#screen.view;
    const [{ bloom, adds, trail }, draws, unit] = [this.#light, this.#waiting, 4 * BLOOM_CELL];
    const [x, y] = [left, top].map((edge) => unit * (Math.floor(edge / unit) - 2));
    const [columns, rows] = [width, height].map((length) => 4 * (Math.ceil(length / unit) + 5));
    const [a, b, c, d, e, f] = [1, 1, 2, 2, 4, 4].map((share, i) =>
      this.#texture(`bloom ${i}`, columns / share, rows / share),
    );
    this.#cleared.push(a);
    /** @type {(shader: "spots" | "lines", marks: Columns, stretch: number) => void} */
    const splat = (shader, marks, stretch) => {
      const place = [x, y, 1 / BLOOM_CELL];
      draws.push({ shader, blend: "sum", target: a, marks, place, extra: [stretch, adds] });
    };
    for (const { kind, marks, covers } of this.#marks)
      if (!covers) splat(kind === "segments" ? "lines" : "spots", marks, 1);
    for (const marks of this.#strokes)
      splat("lines", marks, Math.min(trail / FADES, LONGEST_STRETCH));
    /** @type {(image: GPUTexture, target: GPUTexture, gain: number, apart: number, blend?: "sum") => void} */
    const read = (image, target, gain, apart, blend) =>
      void draws.push({
        shader: "blur",
        blend: blend ?? "replace",
        target,
        image,
        extra: [gain, apart],
      });
    read(a, b, 1, 0.5);
    read(b, c, WIDENING[0], 0);
    read(c, d, 1, 0.5);
    read(d, e, WIDENING[1], 0);
    read(e, f, 1, 0.5);
    read(f, e, 1, 0.5);
    read(e, d, 1, 0, "sum");
    read(d, b, 1, 0, "sum");
    const extra = [bloom * (adds ? BLOOM_GAIN.light : BLOOM_GAIN.ink), adds];
    draws.push({ shader: "shownBloom", blend: "replace", target: a, image: b, extra });
    const box = [x - left, y - top, columns * BLOOM_CELL, rows * BLOOM_CELL];
    const stretched = box.map((length) => length * scale);
    draws.push({ shader: "image", blend: "ink", target, image: a, extra: stretched });
  }

  #loadAtlas() {
    const cells = cellsOf(this.#atlas?.slice(0, MOST_CELLS - 1) ?? []);
    const size = [TEXTURE_SIDE, TEXTURE_SIDE, cells.length];
    const texture = this.#draws.texture(size, "rgba8unorm", TOP_LEVEL + 1);
    cells.forEach(({ image: { data } }, z) => {
      let bytes = data.map((byte, at) => (~at & 3 ? (byte * data[at | 3]) / 255 : byte));
      for (let mipLevel = 0; mipLevel <= TOP_LEVEL; mipLevel++) {
        this.#fill({ texture, mipLevel, origin: { z } }, bytes, TEXTURE_SIDE >> mipLevel);
        bytes = halved(bytes, TEXTURE_SIDE >> mipLevel);
      }
    });
    return { texture, cells: cells.flatMap(({ extent, tinted }) => [...extent, +tinted, 0]) };
  }

  /** @type {(to: GPUTexelCopyTextureInfo, bytes: Uint8ClampedArray<ArrayBuffer>, width: number) => void} */
  #fill(to, bytes, width) {
    const size = [width, bytes.length / (4 * width)];
    this.#gpu.queue.writeTexture(to, bytes, { bytesPerRow: 4 * width }, size);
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

/** The mean of each four pixels. @param {Uint8ClampedArray} bytes @param {number} side */
function halved(bytes, side) {
  return Uint8ClampedArray.from({ length: 4 * (side >> 1) ** 2 }, (_, to) => {
    const [x, y] = [(to >> 2) % (side / 2), Math.floor(to / (2 * side))];
    const at = 8 * (y * side + x) + (to & 3);
    return (bytes[at] + bytes[at + 4] + bytes[at + 4 * side] + bytes[at + 4 * side + 4]) / 4;
  });
}
