// The painter for machines with a GPU. Columns go from numpy's memory to buffers as they are.
import { IMAGE, MOST_CELLS, POINTS, SEGMENTS, SPRITES } from "./shaders.js";
import { columnsAt, sizeCanvas } from "./shapes.js";
import { cellsOf, TEXTURE_SIDE, TOP_LEVEL } from "./textures.js";
import { View } from "./view.js";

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
 * @param {import("./index.js").Canvas} canvas
 * @param {() => void} onLost
 * @returns {import("./index.js").Painter | null} null where there is no WebGL2
 */
export function createWebGLPainter(canvas, onLost) {
  const settings = { antialias: false, depth: false, powerPreference: "low-power" };
  const gl = /** @type {OffscreenCanvas} */ (canvas).getContext("webgl2", settings);
  if (!gl) return null;
  canvas.addEventListener("webglcontextlost", onLost);
  const view = new View();
  const [drawImage, drawSegments, drawPoints] = [IMAGE, SEGMENTS, POINTS].map((sources) =>
    createShape(gl, view, link(gl, sources)),
  );
  /** @type {import("./textures.js").Atlas} */
  let atlas = [];
  /** @type {ReturnType<typeof createSprites> | undefined} made when a sprite is first drawn */
  let sprites;

  gl.enable(gl.BLEND);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);

  return {
    name: "webgl2",
    resize(cssWidth, cssHeight, pixelsPerCssPixel) {
      sizeCanvas(canvas, cssWidth, cssHeight, pixelsPerCssPixel);
      view.resize(cssWidth, cssHeight, pixelsPerCssPixel);
    },
    view: view.move.bind(view),
    dim: view.dim.bind(view),
    atlas(given) {
      atlas = given;
      sprites?.load(atlas);
    },
    begin() {
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    },
    image(memory, address, width, height) {
      const bytes = new Uint8Array(memory.buffer, address, 4 * width * height);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      drawImage(1, [], view.fieldBox);
    },
    segments(memory, count, ...addresses) {
      drawSegments(count, columnsAt(memory, count, addresses));
    },
    points(memory, count, softness, ...addresses) {
      drawPoints(count, columnsAt(memory, count, addresses), [softness, 0, 0, 0]);
    },
    sprites(memory, count, ...addresses) {
      if (!sprites) {
        sprites = createSprites(gl, view);
        sprites.load(atlas);
      }
      sprites.draw(count, columnsAt(memory, count, addresses));
    },
    end() {
      if (view.mask) {
        gl.blendFunc(gl.ZERO, gl.ONE_MINUS_SRC_ALPHA);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, view.mask);
        drawImage(1, [], view.maskBox);
      }
      gl.flush();
    },
    destroy() {
      // Browsers allow few contexts, and drop the oldest, so give this one back at once.
      canvas.removeEventListener("webglcontextlost", onLost);
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    },
  };
}

/** @param {WebGL2RenderingContext} gl @param {View} view */
function createSprites(gl, view) {
  const program = link(gl, SPRITES);
  const draw = createShape(gl, view, program);
  const target = gl.TEXTURE_2D_ARRAY;
  /** @type {WebGLTexture | null} */
  let texture = null;
  let cellCount = 0;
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
      // WebGL refuses to premultiply the layers of an array itself.
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
      cells.forEach(({ image: { data } }, layer) => {
        const bytes = data.slice();
        for (let at = 0; at < data.length; at++) if (~at & 3) bytes[at] *= data[at | 3] / 255;
        gl.texSubImage3D(target, 0, 0, 0, layer, side, side, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      });
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
      gl.generateMipmap(target);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_NEAREST);
      gl.texParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
      gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
      const facts = cells.flatMap(({ extent, tinted }) => [...extent, Number(tinted)]);
      // biome-ignore lint/correctness/useHookAtTopLevel: this is WebGL, not React
      gl.useProgram(program);
      gl.uniform3fv(gl.getUniformLocation(program, "cells"), facts);
    },
    /** @param {number} count @param {Float32Array[]} columns */
    draw: (count, columns) => draw(count, columns, [cellCount, 0, 0, 0]),
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string[]} sources the vertex and the fragment shader
 */
function link(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, sources[index]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error(
      `WebGL refused a shader (${gl.getProgramInfoLog(program)}). Use painter="canvas2d".`,
    );
  }
  return program;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {View} view
 * @param {WebGLProgram} program
 * @returns {(count: number, columns: Float32Array[], extra?: number[]) => void}
 */
function createShape(gl, view, program) {
  const surfaceAt = gl.getUniformLocation(program, "surface");
  const originAt = gl.getUniformLocation(program, "origin");
  const extraAt = gl.getUniformLocation(program, "extra");
  const layout = gl.createVertexArray();

  return (count, columns, extra) => {
    gl.useProgram(program);
    gl.uniform3f(surfaceAt, gl.canvas.width, gl.canvas.height, view.scale);
    gl.uniform2f(originAt, view.left, view.top);
    if (extra) gl.uniform4fv(extraAt, extra);
    gl.bindVertexArray(layout);
    gl.bufferData(gl.ARRAY_BUFFER, 4 * count * columns.length, gl.STREAM_DRAW);
    columns.forEach((column, index) => {
      gl.bufferSubData(gl.ARRAY_BUFFER, 4 * count * index, column);
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, 1, gl.FLOAT, false, 0, 4 * count * index);
      gl.vertexAttribDivisor(index, 1);
    });
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
  };
}
