// Pyodide calls importScripts as it is imported, to see it fail in a module worker. Under Trusted
// Types, Firefox would report that call as a violation first.

Reflect.set(globalThis, "importScripts", () => {
  throw new TypeError("A module worker has no importScripts.");
});
