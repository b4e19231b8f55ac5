// A pair of shaders, which draws one quad or one for each mark of a batch.

export class Program {
  /** @type {{ program: WebGLProgram, layout: WebGLVertexArrayObject, at: Record<string, WebGLUniformLocation | null> } | null | undefined} */
  #linked;
  #gl;
  #view;
  #sources;
  #onRefused;

  /**
   * It is compiled when it is first used.
   * @param {WebGL2RenderingContext} gl
   * @param {import("./view.js").View} view
   * @param {string[]} sources the vertex and the fragment shader
   * @param {() => void} onRefused
   */
  constructor(gl, view, sources, onRefused) {
    this.#gl = gl;
    this.#view = view;
    this.#sources = sources;
    this.#onRefused = onRefused;
  }

  /** @param {string} name @param {number[]} numbers three for each vector */
  setVectors(name, numbers) {
    const linked = this.#use();
    if (linked) this.#gl.uniform3fv(this.#gl.getUniformLocation(linked.program, name), numbers);
  }

  /**
   * @param {number[]} extra up to four numbers, which each shader explains
   * @param {import("./rasteriser.js").Batch} [batch]
   * @param {number[]} origin the field coordinates of the top left
   */
  draw([a = 0, b = 0, c = 0, d = 0], batch, origin = [this.#view.left, this.#view.top]) {
    const [gl, linked] = [this.#gl, this.#use()];
    if (!linked) return;
    gl.uniform3f(linked.at.surface, gl.canvas.width, gl.canvas.height, this.#view.scale);
    gl.uniform2fv(linked.at.origin, origin);
    gl.uniform4f(linked.at.extra, a, b, c, d);
    gl.bindVertexArray(linked.layout);
    const { count = 1, columns = [] } = batch ?? {};
    if (batch) gl.bufferData(gl.ARRAY_BUFFER, 4 * count * columns.length, gl.STREAM_DRAW);
    columns.forEach((column, index) => {
      gl.bufferSubData(gl.ARRAY_BUFFER, 4 * count * index, column);
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, 1, gl.FLOAT, false, 0, 4 * count * index);
      gl.vertexAttribDivisor(index, 1);
    });
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
  }

  #use() {
    if (this.#linked === undefined) this.#linked = this.#link();
    // biome-ignore lint/correctness/useHookAtTopLevel: this is WebGL, not React
    if (this.#linked) this.#gl.useProgram(this.#linked.program);
    return this.#linked;
  }

  #link() {
    const gl = this.#gl;
    if (gl.isContextLost()) return null;
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, this.#sources[index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      this.#onRefused();
      return null;
    }
    const names = ["surface", "origin", "extra"];
    const at = Object.fromEntries(
      names.map((name) => [name, gl.getUniformLocation(program, name)]),
    );
    return { program, layout: gl.createVertexArray(), at };
  }
}
