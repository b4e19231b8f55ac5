"""Real frameworks, in the builds that report mismatches, hydrate after the fields have started."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.browser.page_stage import SPIES, document

BUILD = Path(__file__).with_name("hydration") / "build.js"


@pytest.mark.parametrize("framework", ["svelte", "vue", "react"])
def test_late_hydration_keeps_the_elements_typed_text_and_focus(open_page, framework):
    built = subprocess.run(["node", BUILD, framework], capture_output=True, check=True)
    html, client = json.loads(built.stdout)
    markup = document(f'<div id="served">{html}</div>', 'data-runtime="lazy" data-paused')
    tab = open_page(markup, init_script=SPIES)
    page, logged = tab.page, []
    page.on("console", lambda message: logged.append((message.type, message.text)))
    page.evaluate("until(() => canvasesIn(document.documentElement).length === 4)")
    page.type("#typed", "Mine")
    page.evaluate("window.elements = [...served.querySelectorAll('*')]")
    page.add_script_tag(content=client)
    page.evaluate("afterFrames(3).then(() => more.click())")
    page.wait_for_function("served.querySelectorAll('li').length === 3")
    assert page.evaluate("elements.every((element) => element.isConnected)")
    assert page.evaluate("[document.activeElement.id, typed.value]") == ["typed", "Mine"]
    assert [text for kind, text in logged if kind in ("warning", "error")] == []
    assert page.evaluate("canvasesIn(document.documentElement).length") == 4
