// The page's side of the mechanics: it measures, listens and moves. Python decides the rest.

import { Dragging } from "./dragging.js";
import { Handles } from "./handles.js";
import { Items } from "./items.js";
import { Keys } from "./keys.js";
import { Pointer } from "./pointer.js";

/** @import { Frame, Port, Reply } from "./protocol.js" */

/** @param {Port} port */
export function attach(port) {
  const listening = new AbortController();
  const items = new Items(port);
  const dragging = new Dragging(port, listening.signal, items);
  const pointer = new Pointer(port, listening.signal, items, dragging);
  const keys = new Keys(port, listening.signal, items, dragging);
  const handles = new Handles(port, items);
  let tick = 0;
  /** @type {boolean | undefined} */
  let still;

  return {
    methods: {
      scene: (/** @type {Element=} */ element) => handles.scene(element),
      rig: () => handles.rig(),
    },

    /** @param {Element[]} elements */
    setElements: (elements) => items.setElements(elements),

    /** @param {Frame} frame */
    outgoing(frame) {
      const wasStill = still;
      still = port.reducedMotion();
      const layout = items.read(frame);
      const news = {
        ...(still !== wasStill && { still }),
        ...layout,
        ...pointer.read(frame, "items" in layout),
        ...keys.read(),
        ...dragging.read(tick + 1),
        ...handles.read(),
      };
      return Object.keys(news).length ? { ...news, tick: ++tick } : undefined;
    },

    /** @param {Reply} reply */
    incoming(reply) {
      const { roles, inputs, drawn, tick: answered = 0 } = reply;
      const { offsets = [], warnings = [], scenes = [] } = reply;
      if (drawn) handles.drawn = drawn;
      if (roles) items.setRoles(roles);
      if (inputs) {
        items.setInputs(inputs);
        pointer.isFollowed = inputs.pointer;
      }
      for (let at = 0; at < offsets.length; at += 3) {
        const item = items.get(offsets[at]);
        // A reply that was computed before the hand let go would pull the element back.
        if (item && answered >= item.heldUntil) item.moveTo(offsets[at + 1], offsets[at + 2]);
      }
      for (const [id, message] of warnings) port.warn(message, items.get(id)?.element);
      for (const news of scenes) handles.tell(news);
    },

    reset() {
      still = undefined;
      items.forgetSent();
      pointer.forgetSent();
    },

    destroy() {
      listening.abort();
      dragging.end();
      items.destroy();
    },
  };
}
