// What `pyfield.mount()` loads in a page that runs its own Pyodide: the same observer and
// painters, with the session on this thread.

import { createApi } from "./page/api.js";
import { createSession } from "./worker/session.js";

/**
 * @param {import("./worker/session.js").Bridge} bridge
 * @returns {(target: string | Element | undefined, options: string) => Promise<number>}
 *   mounts a field and gives its id
 */
export function start(bridge) {
  /** @type {import("./page/protocol.js").Connect} */
  const connect = async () => (receive) => {
    const accept = createSession(bridge, async () => {}, receive);
    queueMicrotask(() => receive({ type: "up" }));
    return { send: (message) => queueMicrotask(() => accept(message)) };
  };
  const { api } = createApi({ connect, page: { onRequest: true } });
  if (!window.pyfield?.mount) window.pyfield = api;
  return async (target, options) => (await api.mount(target, JSON.parse(options))).id;
}
