// The trails' light on a GPU, in a texture of half floats. To fade or move, it is drawn to another.
import { MOVED_FILM, SHOWN_FILM, STROKES } from "./shaders.js";

/**
 * @import { Program } from "./program.js"
 * @import { Trails } from "./trails.js"
 * @typedef {{ texture: WebGLTexture, buffer: WebGLFramebuffer, width: number, height: number }} Target
 */

export class Film {
  /** @type {Target | undefined} */
  #lit;
  /** @type {Target | undefined} */
  #spare;
  #gl;
  #view;
  #programs;
  #onRefused;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./view.js").View} view
   * @param {(sources: string[]) => Program} program
   * @param {() => void} onRefused
   */
  constructor(gl, view, program, onRefused) {
    this.#gl = gl;
    this.#view = view;
    this.#onRefused = onRefused;
    this.#programs = {
      lay: program(STROKES),
      move: program(MOVED_FILM),
      show: program(SHOWN_FILM),
    };
  }

  /** @param {number} dx @param {number} dy */
  move(dx, dy, kept = 1) {
    const [gl, old] = [this.#gl, this.#lit];
    if (!old) return;
    const target = this.#drawTo(this.#spare);
    [this.#lit, this.#spare] = [target, old];
    gl.blendFunc(gl.ONE, gl.ZERO);
    gl.bindTexture(gl.TEXTURE_2D, old.texture);
    // WebGL counts rows from the bottom.
    this.#programs.move.draw([-dx, dy + old.height - target.height, kept]);
  }

  /** @param {number} kept */
  fade(kept) {
    this.move(0, 0, kept);
  }

  /** @param {import("./rasteriser.js").Batch} batch @param {Trails} trails */
  lay(batch, { left, top, from, to, kept, adds }) {
    const [gl, { scale }] = [this.#gl, this.#view];
    this.#lit = this.#drawTo(this.#lit);
    gl.blendFunc(gl.ONE, gl.ONE);
    this.#programs.lay.draw([from, to, 1 / kept, +adds], batch, [left / scale, top / scale]);
  }

  /** @param {Trails} trails */
  show({ kept, adds }) {
    this.#gl.bindTexture(this.#gl.TEXTURE_2D, this.#lit?.texture ?? null);
    this.#programs.show.draw([kept, +adds]);
  }

  drop() {
    this.#delete(this.#lit);
    this.#delete(this.#spare);
    this.#lit = this.#spare = undefined;
  }

  /** Gives that target, or a new one if it is not the canvas's size. @param {Target} [target] */
  #drawTo(target) {
    const gl = this.#gl;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    gl.viewport(0, 0, width, height);
    if (target?.width === width && target.height === height) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, target.buffer);
      return target;
    }
    this.#delete(target);
    gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float");
    const [texture, buffer] = [gl.createTexture(), gl.createFramebuffer()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA16F, width, height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, buffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) this.#onRefused();
    return { texture, buffer, width, height };
  }

  /** @param {Target} [target] */
  #delete(target) {
    this.#gl.deleteFramebuffer(target?.buffer ?? null);
    this.#gl.deleteTexture(target?.texture ?? null);
  }
}
