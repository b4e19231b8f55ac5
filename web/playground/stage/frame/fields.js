// The fields of the scene, run as one.

/** @import { FieldHandle, Pyfield } from "../../../pyfield.js" */

export class Fields {
  /** @type {FieldHandle | undefined} */
  #page;
  /** @type {Promise<FieldHandle[]>} the page's first */
  #all = Promise.resolve([]);
  #paused = false;
  #pyfield;
  /** pyfield moves under reduced motion only once a button of its own has been pressed. */
  #playButton = Object.assign(document.createElement("button"), { hidden: true });

  /** @param {Pyfield} pyfield */
  constructor(pyfield) {
    this.#pyfield = pyfield;
    this.#playButton.toggleAttribute("data-pause");
    document.head.append(this.#playButton);
  }

  /** Take hold of the fields that the page now declares. */
  follow() {
    const holders = [...document.querySelectorAll("[data-field]")];
    if (holders[0] !== document.body) this.dropPage();
    const mounting = holders.map(async (holder) => {
      // As an option, so that a new field takes no step before its handle arrives.
      holder.toggleAttribute("data-paused", this.#paused);
      const field = await this.#pyfield.mount(holder);
      if (holder === document.body) this.#page = field;
      if (!document.body.hasAttribute("data-field")) this.dropPage();
      return field;
    });
    // An edit may take a field away while it opens, and a failed boot is reported as a notice.
    this.#all = Promise.allSettled(mounting).then((outcomes) =>
      outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : [])),
    );
  }

  /** A container's field goes with its element, but the page's has to be told. */
  dropPage() {
    document.body.removeAttribute("data-field");
    this.#page?.destroy();
    this.#page = undefined;
  }

  async all() {
    for (;;) {
      const awaited = this.#all;
      const fields = await awaited;
      if (awaited === this.#all) return fields;
    }
  }

  async first() {
    const [field] = await this.all();
    if (!field) throw new Error("The stage has no field that is running.");
    return field;
  }

  /** @param {boolean} paused */
  async setPaused(paused) {
    this.#paused = paused;
    for (const holder of document.querySelectorAll("[data-field]")) {
      holder.toggleAttribute("data-paused", paused);
    }
    for (const field of await this.all()) field[paused ? "pause" : "resume"]();
    if (!this.#paused && this.#playButton.ariaPressed === "true") this.#playButton.click();
  }
}
