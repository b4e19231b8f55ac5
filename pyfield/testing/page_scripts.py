"""The JavaScript that a FieldPage runs in its page."""

# Runs before the page's own scripts. It pauses every field from its start, and notes the fields
# that scripts mount. An observer's callback runs before the parser executes a script that it has
# just inserted.
START_PAUSED = """(() => {
  new MutationObserver(() => {
    const fields = ':is(script[src*="pyfield."], [data-field]):not([data-paused])';
    for (const element of document.querySelectorAll(fields)) element.dataset.paused = "";
  }).observe(document, { childList: true, subtree: true });

  const testing = { api: undefined, mounted: new Map() };
  // By container, with null for the page.
  testing.keyOf = (target) => {
    const element = typeof target === "string" ? document.querySelector(target) ?? target : target;
    const page = [undefined, document, document.body, document.documentElement];
    return page.includes(element) ? null : element;
  };
  testing.watch = (api) => {
    if (api === testing.api || !api?.mount) return;
    testing.api = api;
    const { mount } = api;
    const ready = Object.getOwnPropertyDescriptor(api, "ready").get;
    api.mount = (target, options) => {
      const key = testing.keyOf(target);
      const earlier = testing.mounted.get(key);
      const mounting = mount(target, earlier?.isDriven ? options : { ...options, paused: true });
      testing.mounted.set(key, { ...earlier, mounting });
      return mounting;
    };
    Object.defineProperty(api, "ready", {
      get() {
        // A module has no tag to pause, and makes the page's field when this is read.
        if (api !== globalThis.pyfield && !testing.mounted.has(null)) api.mount();
        return ready.call(api);
      },
    });
  };
  globalThis[Symbol.for("pyfield.testing")] = testing;
})()"""

# A script may mount its field a while after the page has loaded.
AWAIT_FIELD = """async (selector) => {
  const testing = globalThis[Symbol.for("pyfield.testing")];
  const isThere = () => {
    if (testing.mounted.has(testing.keyOf(selector))) return true;
    if (!testing.api && !globalThis.pyfield) return false;
    const tag = 'script[src*="pyfield."]:not([data-manual])';
    return document.querySelector(selector ? `:is(${selector})[data-field]` : tag);
  };
  for (let waited = 0; waited < 5000 && !isThere(); waited += 20) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}"""

# Python has the warnings about markup. A lazy page loads it only if the markup needs it.
AWAIT_PYTHON = """async () => {
  const { api } = globalThis[Symbol.for("pyfield.testing")];
  if (document.querySelector('script[src*="pyfield."][data-runtime="lazy" i]')) return;
  await new Promise((resolve) => {
    const check = () => api.progress.phase === "ready" && resolve();
    api.on("progress", check);
    api.on("error", resolve);
    setTimeout(() => api.progress.phase === "waiting" && resolve(), 3000);
    check();
  });
}"""

CALL = """async ([selector, method, args]) => {
  const testing = globalThis[Symbol.for("pyfield.testing")];
  const api = testing?.api ?? (globalThis.pyfield?.mount && globalThis.pyfield);
  if (!api) throw new Error("The pyfield script is absent or failed to load.");
  const element = selector && document.querySelector(selector);
  if (selector && !element) throw new Error(`No element matches ${selector}`);
  const known = () => testing?.mounted.get(testing.keyOf(element));
  const mounting =
    known()?.mounting ?? (element ? api.mount(element) : api === globalThis.pyfield && api.ready);
  if (known()) known().isDriven = true;
  const field = await mounting;
  if (!field) throw new Error("This page has no page-wide field: pass field='#selector'.");
  const result = await field[method](...args);
  if (method !== "snapshot") return result;
  // Typed arrays and elements cannot cross to Python as they are.
  const plain = (key, value) =>
    ArrayBuffer.isView(value) ? Array.from(value) : value instanceof Element ? value.id : value;
  return JSON.parse(JSON.stringify(result, plain));
}"""

# A hidden page has no frames, hence the time limit.
THREE_FRAMES = """() => new Promise((done) => {
  const count = (left) => (left ? requestAnimationFrame(() => count(left - 1)) : done());
  count(3);
  setTimeout(done, 5000);
})"""

END_FADES = """() => {
  const finishIn = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) finishIn(element.shadowRoot);
      if (!element.matches("canvas[data-pyfield]")) continue;
      for (const fade of element.getAnimations()) fade.finish();
    }
  };
  finishIn(document);
}"""
