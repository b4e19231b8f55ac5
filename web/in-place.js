// What `pyfield.mount()` loads in a page that runs its own Pyodide: the same observer and
// painters, with the session on this thread.

import { createApi } from "./page/api/global.js";
import { serve } from "./python/server.js";
import { Session } from "./worker/session.js";

/**
 * @param {import("./python/server.js").Bridge} bridge
 * @returns {(target: string | Element | undefined, options: string) => Promise<number>}
 *   mounts a field and gives its id
 */
export function start(bridge) {
  /** @type {import("./page/protocol.js").Connect} */
  const connect = async () => (receive) => {
    const session = new Session(undefined, receive);
    const fromPython = session.python.connect((message) => toPython(message));
    const toPython = serve(bridge, async () => {}, fromPython);
    queueMicrotask(() => {
      fromPython({ type: "up" });
      receive({ type: "up" });
    });
    return { send: (message) => queueMicrotask(() => session.accept(message)) };
  };
  const { api } = createApi({ connect, page: { onRequest: true } });
  if (!window.pyfield?.mount) window.pyfield = api;
  return async (target, options) => (await api.mount(target, JSON.parse(options))).id;
}
