export function attach() {
  throw new Error("pyfield: the mechanics are not built yet");
}
