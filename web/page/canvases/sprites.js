// Draws a field's shapes for the worker, which has neither the page's fonts nor an SVG decoder.

export class Sprites {
  /** @type {string[] | undefined} */
  #wanted;
  #view;

  /** @param {import("../lifecycle/field.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {string[]} shapes */
  async show(shapes) {
    const view = this.#view;
    const { notices, runtime } = view.site;
    /** @param {string} message */
    const warn = (message) => notices.warn(message, view.options.element);
    this.#wanted = shapes;
    try {
      const { makeAtlas } = await import("../../paint/atlas.js");
      const atlas = await makeAtlas(shapes, view.styleContext, warn);
      if (this.#wanted !== shapes || view.isClosed) return;
      runtime.link.send({ type: "atlas", field: view.id, atlas });
      view.sensor.repaintSoon();
    } catch (error) {
      warn(`shapes are drawn as dots: ${/** @type {Error} */ (error).message}`);
    }
  }
}
