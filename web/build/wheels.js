// The pinned wheels that go into the runtime. Pyodide itself is pinned in package-lock.json.

import { execFileSync } from "node:child_process";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cached, sha256 } from "./cache.js";

export const pins = JSON.parse(await readFile(new URL("pins.json", import.meta.url), "utf8"));

/** @param {string} name @param {string} python an interpreter that has pip */
export function fetchWheel(name, python) {
  const pin = pins.wheels[name];
  return cached(`wheel-${name}`, [pin.sha256], async () => {
    console.log(`Downloading ${name} ${pin.version}`);
    const folder = await mkdtemp(join(tmpdir(), "pyfield-wheel-"));
    try {
      const download = ["-m", "pip", "download", `${name}==${pin.version}`, "--dest", folder];
      const target = [`--platform=${pins.platform}`, `--python-version=${pins.python}`];
      const options = ["--no-deps", "--only-binary=:all:", "--progress-bar=on"];
      execFileSync(python, [...download, ...target, ...options], { stdio: "inherit" });
      const bytes = await readFile(join(folder, (await readdir(folder))[0]));
      if (sha256(bytes) !== pin.sha256) {
        throw new Error(`The downloaded ${name} does not match its hash in web/build/pins.json.`);
      }
      return bytes;
    } finally {
      await rm(folder, { recursive: true });
    }
  });
}
