// The visitor's scenes, kept in this browser for the stage and for the lab. Each has a key of its
// own, and a tab never writes over an edit that it has not seen.

const VERSION = 1;

/**
 * @template Content
 * @typedef {object} Format
 * @property {string} prefix of its keys. The bare prefix is where the first release kept one draft
 * @property {(record: any) => Content | undefined} read nothing, if the record is damaged
 * @property {(content: Content) => unknown} work the part that an edit changes, unlike the view
 * @property {(content: Content) => { title: string, detail: string }} describe for the list
 */

/** @template Content */
export class Store {
  /** @param {Format<Content>} format */
  constructor(format) {
    this.format = format;
  }

  /** One that joins the list when it is first saved. @param {Content} content @param {string} [name] */
  create(content, name = "") {
    return new Draft(this, this.newKey(), content, { name, edited: 0, isStored: false });
  }

  newKey() {
    return `${this.format.prefix}.${crypto.getRandomValues(new BigUint64Array(1))[0]}`;
  }

  /** @param {string} key @returns {Draft<Content> | undefined} */
  read(key) {
    try {
      const record = JSON.parse(localStorage[key]);
      const content = record.version === VERSION && this.format.read(record);
      const facts = { name: String(record.name ?? ""), edited: Number(record.edited) || 0 };
      return content ? new Draft(this, key, content, { ...facts, isStored: true }) : undefined;
    } catch {
      return undefined;
    }
  }

  /** The last edited first. */
  list() {
    return this.#keys()
      .flatMap((key) => this.read(key) ?? [])
      .sort((a, b) => b.edited - a.edited);
  }

  /** This tab's scene if it has one, as after a reload, or else the one last edited. */
  resume() {
    return this.read(history.state?.draft) ?? this.list().at(0);
  }

  /** Throws once for each draft that cannot be read. It stays where it is, for a newer playground. */
  check() {
    for (const key of this.#keys()) {
      const copy = `${key}.unread`;
      if (this.read(key) || localStorage[copy] === localStorage[key]) continue;
      localStorage[copy] = localStorage[key];
      throw new Error(
        `A scene of yours is damaged, or from a newer playground. A copy is in localStorage as ${copy}.`,
      );
    }
  }

  #keys() {
    try {
      const { prefix } = this.format;
      return Object.keys(localStorage).filter((key) => key.replace(/\.\d+$/, "") === prefix);
    } catch {
      return []; // Storage is off, which the first edit will report.
    }
  }
}

/** @template Content */
export class Draft {
  #store;

  /**
   * `content` is as last read or saved. `name` is empty until it is given one, and `edited` is in
   * milliseconds since 1970, or 0 if that is not known.
   * @param {Store<Content>} store @param {string} key @param {Content} content
   * @param {{ name: string, edited: number, isStored: boolean }} facts
   */
  constructor(store, key, content, { name, edited, isStored }) {
    this.#store = store;
    this.key = key;
    this.content = content;
    this.name = name;
    this.edited = edited;
    this.isStored = isStored;
  }

  get title() {
    return this.name || this.#store.format.describe(this.content).title;
  }

  /**
   * Throws if the browser refuses. A scene that has been deleted comes back.
   * @param {Content} content
   * @returns {string} what the visitor must be told, if anything
   */
  save(content = this.content) {
    const stored = this.#store.read(this.key);
    const isEdited = !this.#isSame(content, this.content);
    let news = "";
    this.name = stored?.name ?? this.name;
    if (stored && !this.#isSame(stored.content, this.content)) {
      if (!isEdited) return "";
      if (!this.#isSame(stored.content, content)) {
        const titles = this.#store.list().map(({ title }) => title);
        const base = stored.title.replace(/ \(copy \d+\)$/, "");
        let number = 1;
        while (titles.includes(`${base} (copy ${number})`)) number++;
        [this.key, this.name] = [this.#store.newKey(), `${base} (copy ${number})`];
        news = `Another tab has changed "${stored.title}". Both are kept under Scenes, and this one is now "${this.name}".`;
      }
    }
    if (isEdited || !this.isStored) this.edited = Date.now();
    this.#write(content);
    return news;
  }

  /** Only the name changes, whatever another tab has done to the rest. @param {string} name */
  rename(name) {
    const latest = this.#store.read(this.key) ?? this;
    latest.name = this.name = name;
    latest.edited ||= Date.now();
    latest.#write(latest.content);
  }

  remove() {
    localStorage.removeItem(this.key);
  }

  /** @param {Content} content */
  #write(content) {
    const { name, edited } = this;
    localStorage[this.key] = JSON.stringify({ version: VERSION, ...content, name, edited });
    [this.content, this.isStored] = [content, true];
  }

  /** @param {Content} one @param {Content} other */
  #isSame(one, other) {
    const { work } = this.#store.format;
    return JSON.stringify(work(one)) === JSON.stringify(work(other));
  }
}
