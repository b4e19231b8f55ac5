// The surface for machines with a GPU. Columns go from the engine's memory to buffers as they are.
import { Program } from "./program.js";
import { rasteriser } from "./rasteriser.js";
import * as shaders from "./shaders.js";
import { cellsOf, MOST_CELLS, TEXTURE_SIDE, TOP_LEVEL } from "./textures.js";
import { Film } from "./webgl-film.js";

/**
 * @import { Canvas } from "./index.js"
 * @import { Surface } from "./painter.js"
 * @import { Batch } from "./rasteriser.js"
 * @import { View } from "./view.js"
 */

const [FRAMES_PER_TIMING, POLL_MS] = [10, 3];

// failIfMajorPerformanceCaveat lets these through; only the name gives them away.
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

/** @type {boolean | undefined} */
let realGPU;

/** Asked of a spare canvas, since one that has had a WebGL context can never have a 2D one. */
export function hasRealGPU() {
  if (realGPU === undefined) {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    const names = gl?.getExtension("WEBGL_debug_renderer_info");
    const renderer = gl?.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : gl.RENDERER);
    realGPU = Boolean(gl) && !SOFTWARE.test(renderer);
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return realGPU;
}

/**
 * A driver that refuses a shader, or cannot keep light in floats, counts as a lost context.
 * @type {(canvas: Canvas, view: View, onLost: () => void) => Surface | null} null without WebGL2
 */
export function createWebGLSurface(canvas, view, onLost) {
  const settings = { antialias: false, depth: false, powerPreference: "low-power" };
  const gl = /** @type {OffscreenCanvas} */ (canvas).getContext("webgl2", settings);
  if (!gl) return null;
  let isOver = false;
  const giveUp = () => {
    if (!isOver) queueMicrotask(onLost);
    isOver = true;
  };
  canvas.addEventListener("webglcontextlost", giveUp);
  /** @param {string[]} sources */
  const program = (sources) => new Program(gl, view, sources, giveUp);
  const images = program(shaders.IMAGE);
  const plain = { segments: program(shaders.SEGMENTS), points: program(shaders.POINTS) };
  const sprites = createSprites(gl, program(shaders.SPRITES));
  const film = new Film(gl, view, program, giveUp);
  const timer = new Timer(gl);
  /** @type {import("./textures.js").Atlas | undefined} it is loaded when a sprite is next drawn */
  let newAtlas = [];

  gl.enable(gl.BLEND);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);

  /** @type {(bytes: ArrayBufferView, width: number, height: number, box: number[]) => void} */
  const stretch = (bytes, width, height, box) => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    images.draw(box);
  };

  return {
    name: "webgl2",
    film,
    get delayMs() {
      return timer.delayMs;
    },
    atlas(given) {
      newAtlas = given;
    },
    paint(layers, trails, marks) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      gl.clear(gl.COLOR_BUFFER_BIT);
      for (const { address, width, height, box, adds } of layers) {
        const bytes = new Uint8Array(rasteriser().memory.buffer, address, 4 * width * height);
        setBlend(gl, adds);
        stretch(bytes, width, height, box);
      }
      gl.blendFunc(gl.ONE, gl.ONE);
      if (trails.isLit) film.show(trails);
      for (const { kind, batch, adds, softness } of marks) {
        setBlend(gl, adds);
        if (kind === "sprites") {
          if (newAtlas) sprites.load(newAtlas);
          newAtlas = undefined;
          sprites.draw(batch, adds);
        } else plain[kind].draw([softness], batch);
      }
      const { mask } = view;
      gl.blendFunc(gl.ZERO, gl.ONE_MINUS_SRC_ALPHA);
      if (mask) stretch(mask.data, mask.width, mask.height, view.maskBox);
      timer.start();
      gl.flush();
    },
    show(picture) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
      gl.blendFunc(gl.ONE, gl.ZERO);
      images.draw([0, 0, picture.width, picture.height]);
      gl.flush();
    },
    destroy() {
      // Browsers allow few contexts, and drop the oldest, so give this one back at once.
      isOver = true;
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    },
  };
}

/** @param {WebGL2RenderingContext} gl @param {boolean} adds */
function setBlend(gl, adds) {
  gl.blendFunc(gl.ONE, adds ? gl.ONE_MINUS_SRC_COLOR : gl.ONE_MINUS_SRC_ALPHA);
}

/** Times the GPU now and then. A call to it returns long before its work is done. */
class Timer {
  delayMs = 0;
  #framesLeft = 0;
  #gl;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  start() {
    const gl = this.#gl;
    const fence = this.#framesLeft-- === 0 && gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!fence) return;
    const started = performance.now();
    const poll = () => {
      const waited = performance.now() - started;
      if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
        this.delayMs = Math.max(this.delayMs, waited);
        return void setTimeout(poll, POLL_MS);
      }
      gl.deleteSync(fence);
      // It may have finished at any time since the last look.
      [this.delayMs, this.#framesLeft] = [waited - POLL_MS, FRAMES_PER_TIMING];
    };
    setTimeout(poll, POLL_MS);
  }
}

/** @param {WebGL2RenderingContext} gl @param {Program} program */
function createSprites(gl, program) {
  const target = gl.TEXTURE_2D_ARRAY;
  /** @type {WebGLTexture | null} */
  let texture = null;
  let cellCount = 0;
  let hasColors = false;
  return {
    /** @param {import("./textures.js").Atlas} atlas */
    load(atlas) {
      const cells = cellsOf(atlas.slice(0, MOST_CELLS - 1));
      const side = TEXTURE_SIDE;
      cellCount = cells.length;
      gl.deleteTexture(texture);
      texture = gl.createTexture();
      gl.bindTexture(target, texture);
      gl.texStorage3D(target, TOP_LEVEL + 1, gl.RGBA8, side, side, cellCount);
      cells.forEach(({ image: { data } }, layer) => {
        const bytes = data.slice();
        for (let at = 0; at < data.length; at++) if (~at & 3) bytes[at] *= data[at | 3] / 255;
        gl.texSubImage3D(target, 0, 0, 0, layer, side, side, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      });
      gl.generateMipmap(target);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
      gl.texParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
      gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
      const facts = cells.flatMap(({ extent, tinted }) => [...extent, Number(tinted)]);
      program.setVectors("cells", facts);
      hasColors = cells.some(({ tinted }) => !tinted);
    },
    /** Emoji and images are ink, also among light. @param {Batch} batch @param {boolean} adds */
    draw(batch, adds) {
      const apart = adds && hasColors;
      program.draw([cellCount, apart ? 0 : -1], batch);
      if (!apart) return;
      setBlend(gl, false);
      program.draw([cellCount, 1], batch);
    },
  };
}
