// Keeps Pyodide from using WebAssembly's garbage-collected types in Safari. On iOS 18 they crash the
// tab (https://bugs.webkit.org/show_bug.cgi?id=293113), and Pyodide 314 no longer checks for that.
// It uses them in two small modules, and does their work in JavaScript if they fail to compile.
// Pyodide compiles one of them as it is imported, so this file has to be imported first.

const EXPORTS_OF_THOSE_MODULES = ["trampoline_call", "JsvError_Check"];

// In a worker an iPad looks like a Mac, so this takes in every WebKit. One that can suspend
// WebAssembly is newer than the fix, and could not suspend through the JavaScript.
const isAffected =
  /AppleWebKit\/6/.test(navigator.userAgent) &&
  typeof WebAssembly !== "undefined" &&
  !("Suspending" in WebAssembly);

/** @param {WebAssembly.Module} module */
function unlessGarbageCollected(module) {
  const names = WebAssembly.Module.exports(module).map(({ name }) => name);
  if (EXPORTS_OF_THOSE_MODULES.some((name) => names.includes(name))) {
    throw new WebAssembly.CompileError("garbage-collected types are turned off");
  }
  return module;
}

if (isAffected) {
  const { compile, Module } = WebAssembly;
  WebAssembly.compile = (code) => compile(code).then(unlessGarbageCollected);
  WebAssembly.Module = new Proxy(Module, {
    construct: (_, [code]) => unlessGarbageCollected(new Module(code)),
  });
}
