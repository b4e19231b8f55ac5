"""The screenshots that the fixture takes of a canvas that a worker paints."""

import pytest

from tests.browser.page_stage import screenshot

# The worker paints, and at the next message is deaf for longer than Firefox waits for a canvas.
PAGE = """<!doctype html><body style="margin: 0"><canvas></canvas><script>
function paint() {
  onmessage = ({ data: canvas }) => {
    // A global, because Firefox has no picture of a canvas that the worker has let go.
    self.context = canvas.getContext("2d");
    context.fillStyle = "red";
    context.fillRect(0, 0, 100, 100);
    onmessage = () => {
      postMessage("busy");
      for (const end = performance.now() + 12000; performance.now() < end; );
    };
    requestAnimationFrame(() => requestAnimationFrame(() => postMessage("painted")));
  };
}
const worker = new Worker(URL.createObjectURL(new Blob([`(${paint})()`])));
const ask = (...message) => new Promise((done) => {
  worker.onmessage = done;
  worker.postMessage(...message);
});
const canvas = document.querySelector("canvas").transferControlToOffscreen();
window.busy = ask(canvas, [canvas]).then(() => ask(null)).then(({ data }) => data);
</script>"""


@pytest.mark.firefox
def test_a_canvas_shows_although_its_worker_is_slow_to_answer(open_page):
    tab = open_page(PAGE)
    assert tab.page.evaluate("window.busy") == "busy"
    assert (screenshot(tab)[:100, :100] == (255, 0, 0)).all()
