// Keeps asynchronous work in the order that it was asked for.

export class Line {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  length = 0;

  /** @template T @param {() => T | Promise<T>} work @returns {Promise<T>} */
  join(work) {
    this.length++;
    const done = this.#last.then(work).finally(() => this.length--);
    this.#last = done.catch(() => {});
    return done;
  }
}
