// An extra package is a line of the scene's own Python, so it travels with links and exports.

import { find } from "../../shell/dom.js";

/**
 * @param {string} python
 * @param {string} typed a name, a requirement or a wheel's URL, with or without "pip install"
 * @returns {string} the Python with the package installed at its top
 */
function withPackage(python, typed) {
  const wanted = typed
    .trim()
    .replace(/^[!%$]?\s*(python3? -m )?pip3? install\s+/i, "")
    .replace(/^(["'])(.*)\1$/, "$2");
  if (!wanted) throw new Error("Type a package's name, or the URL of a wheel.");
  if (/^pyfield(?![\w.:/-])/i.test(wanted)) {
    throw new Error(
      "pyfield is here already. The package of that name on PyPI is another project.",
    );
  }
  const line = `await micropip.install(${JSON.stringify(wanted)})\n`;
  if (python.includes(line)) return python;
  const heading = "import micropip\n\n";
  const rest = python.startsWith(heading) ? python.slice(heading.length) : `\n${python}`;
  return heading + line + rest;
}

/** @param {import("../state.js").StageState} state @param {() => void} onAdded */
export function offerPackages(state, onAdded) {
  const form = /** @type {HTMLFormElement} */ (find("#package-form"));
  const input = /** @type {HTMLInputElement} */ (find("input", form));
  const problem = find(".error-text", form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      state.history.edit({ python: withPackage(state.scene.python, input.value) });
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
      return;
    }
    problem.textContent = input.value = "";
    form.hidePopover();
    onAdded();
  });
}
