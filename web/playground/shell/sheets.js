// A tap outside a sheet closes it, and must not then become a click on what lay under it.

/** @param {TouchEvent} event */
function close(event) {
  if (event.target !== document.documentElement || !event.cancelable) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.querySelector(":popover-open"))?.hidePopover();
}

addEventListener("touchend", close, { passive: false });
