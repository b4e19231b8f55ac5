"use client";

// `pyfield/react`. Nothing happens outside effects, so the server and the client render the same.

import { mount } from "pyfield";
import {
  createElement,
  forwardRef,
  useCallback,
  useEffect,
  useImperativeHandle,
  useRef,
  useState,
} from "react";

/**
 * @import { FieldHandle } from "pyfield"
 * @typedef {Record<string, unknown>} Props
 */

// Every other prop is an option, so that a mistyped one is reported and does not end up in the DOM.
const ELEMENT_PROP =
  /^(className|style|id|role|title|lang|dir|hidden|tabIndex)$|^(aria-|data-|on[A-Z])/;

/** What turns one set of options into another. Null restores a default. @param {Props} from @param {Props} to */
function changes(from, to) {
  const differs = (/** @type {string} */ name) =>
    JSON.stringify(from[name]) !== JSON.stringify(to[name]);
  const names = Object.keys({ ...from, ...to }).filter(differs);
  return Object.fromEntries(names.map((name) => [name, to[name] ?? null]));
}

/** @type {typeof import("./react.d.ts").useField} */
export function useField({ page = false, onReady, onError, ...options } = {}) {
  const [element, setElement] = useState(/** @type {HTMLElement | null} */ (null));
  const [field, setField] = useState(/** @type {FieldHandle | null} */ (null));
  const [error, setError] = useState(/** @type {Error | null} */ (null));
  const [attempt, setAttempt] = useState(0);
  const latest = useRef({ options, onReady, onError });
  const applied = useRef(/** @type {Props} */ ({}));
  /** The options that the last mount failed with, as JSON. */
  const refused = useRef("");
  const wanted = JSON.stringify(options);

  useEffect(() => {
    latest.current = { options, onReady, onError };
  });

  const fail = useCallback((/** @type {Error} */ cause) => {
    setError(cause);
    if (latest.current.onError) latest.current.onError(cause);
    else console.error(cause);
  }, []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new attempt mounts again
  useEffect(() => {
    const target = page ? document.body : element;
    if (!target) return;
    /** @type {FieldHandle | undefined} */
    let mounted;
    let isCurrent = true;
    const given = latest.current.options;
    applied.current = given;
    refused.current = "";
    mount(target, changes({}, given)).then(
      (handle) => {
        if (!isCurrent) return handle.destroy();
        mounted = handle;
        setField(handle);
        setError(null);
        latest.current.onReady?.(handle);
      },
      (cause) => {
        if (!isCurrent) return;
        refused.current = JSON.stringify(given);
        fail(cause);
      },
    );
    return () => {
      isCurrent = false;
      mounted?.destroy();
      setField(null);
    };
  }, [element, page, attempt, fail]);

  useEffect(() => {
    if (error && refused.current && refused.current !== wanted) setAttempt((count) => count + 1);
  }, [error, wanted]);

  useEffect(() => {
    if (!field) return;
    const next = JSON.parse(wanted);
    const update = changes(applied.current, next);
    if (Object.keys(update).length === 0) return setError(null);
    let isCurrent = true;
    const before = applied.current;
    applied.current = next;
    field.set(update).then(
      () => isCurrent && setError(null),
      (cause) => {
        // A refused update changes nothing, so its good values go again with the next one.
        if (applied.current === next) applied.current = before;
        if (isCurrent) fail(cause);
      },
    );
    return () => {
      isCurrent = false;
    };
  }, [field, wanted, fail]);

  return { ref: setElement, field, error };
}

/** @type {typeof import("./react.d.ts").Field} */
export const Field = forwardRef(function Field({ as = "div", children, ...props }, outerRef) {
  /** @type {[Props, Props]} */
  const [attributes, settings] = [{}, {}];
  for (const [name, value] of Object.entries(props)) {
    const isAttribute = ELEMENT_PROP.test(name) && name !== "onReady" && name !== "onError";
    (isAttribute ? attributes : settings)[name] = value;
  }
  const { ref: attach } = useField(settings);
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const ref = useCallback(
    (/** @type {HTMLElement | null} */ node) => {
      element.current = node;
      attach(node);
    },
    [attach],
  );
  useImperativeHandle(outerRef, () => /** @type {HTMLElement} */ (element.current));
  return props.page ? children : createElement(as, { ...attributes, ref }, children);
});
