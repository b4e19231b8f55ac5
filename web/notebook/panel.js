// The view's elements: the stage, the buttons under it and a line for warnings.

/** @param {string} still the class of the still picture that this view stands in for */
const styles = (still) => `
.${still}, .jp-OutputArea-child:has(.${still}) { display: none !important }
.pyfield-view { font: 13px var(--jp-ui-font-family, system-ui); color: var(--jp-ui-font-color1, inherit) }
.pyfield-stage { position: relative; overflow: hidden; border-radius: 6px; touch-action: pan-y;
  user-select: none; -webkit-user-select: none; box-shadow: 0 0 0 1px #8884; margin: 1px }
.pyfield-stage canvas { position: absolute; inset: 0; width: 100%; height: 100% }
.pyfield-controls { display: flex; align-items: center; gap: 6px; margin: 6px 1px }
.pyfield-controls button { min-width: 60px; height: 28px; border: 1px solid #8886; border-radius: 6px;
  background: none; color: inherit; font: inherit; cursor: pointer }
.pyfield-controls button:disabled { opacity: 0.4; cursor: default }
.pyfield-controls button:enabled:hover { background: #8882 }
.pyfield-status { margin-left: 4px; opacity: 0.75; font-variant-numeric: tabular-nums }
.pyfield-note { white-space: pre-wrap; color: var(--jp-error-color1, #d32f2f) }`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {Node[]} children
 */
function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} still */
export function createPanel(still) {
  const stage = create("div", {
    className: "pyfield-stage",
    role: "img",
    ariaLabel: "A live particle field",
  });
  const toggle = create("button", { type: "button" });
  const step = create("button", { type: "button", textContent: "Step" });
  const status = create("span", { className: "pyfield-status" });
  const note = create("div", { className: "pyfield-note", role: "alert" });
  const element = create(
    "div",
    { className: "pyfield-view" },
    create("style", { textContent: styles(still) }),
    stage,
    create("div", { className: "pyfield-controls" }, toggle, step, status),
    note,
  );
  // JupyterLab watches its cells for added nodes, so the status keeps its text node.
  const statusText = status.appendChild(new Text());
  return {
    element,
    stage,
    toggle,
    step,
    /** @param {boolean} paused */
    setPaused(paused) {
      toggle.textContent = paused ? "Play" : "Pause";
    },
    /** @param {string} text */
    setStatus(text) {
      statusText.data = text;
    },
    /** @param {string} reason */
    end(reason) {
      statusText.data = reason;
      toggle.disabled = step.disabled = true;
    },
    /** @param {string} text */
    setNote(text) {
      note.textContent = text;
    },
  };
}
