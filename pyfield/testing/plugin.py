"""The pytest plugin. Playwright is imported only by tests that use these fixtures."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import pytest

from pyfield.distribution.server import Server, page_mounts
from pyfield.testing.event_loop import LoopSwitch

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

    from pyfield.testing.field_page import FieldPage


@pytest.fixture(scope="session")
def pyfield_playwright(request: pytest.FixtureRequest) -> Iterator["Playwright"]:
    from playwright.sync_api import sync_playwright

    # A thread can run only one Playwright, so pytest-playwright's is shared.
    if request.config.pluginmanager.has_plugin("playwright"):
        yield request.getfixturevalue("playwright")
        return
    with sync_playwright() as playwright:
        switch = LoopSwitch()
        request.config.pluginmanager.register(switch)
        yield playwright
        request.config.pluginmanager.unregister(switch)
        switch.turn(True)


@pytest.fixture(scope="session")
def pyfield_browser(pyfield_playwright: "Playwright") -> Iterator["Browser"]:
    """Headless Chromium. Override this fixture to test in another browser."""
    from pyfield.testing.browsers import launch

    with launch(pyfield_playwright) as browser:
        yield browser


@pytest.fixture
def open_field(pyfield_browser: "Browser") -> Iterator[Callable[..., "FieldPage"]]:
    """Gives a function that opens a page and returns its field, paused at step 0."""
    from pyfield.testing.field_page import FieldPage

    with ExitStack() as cleanup:

        def open_field(
            page: str | Path,
            *,
            root: str | Path | None = None,
            field: str | None = None,
            **context: Any,
        ) -> FieldPage:
            """`page` is a URL or an HTML file, served from `root` (by default, its own folder).

            `field` selects an element with a field. Other keywords go to Playwright's new_context.
            """
            url = str(page)
            if not url.startswith(("http://", "https://")):
                path = Path(page).resolve(strict=True)
                folder = Path(root).resolve() if root else path.parent
                server = cleanup.enter_context(Server(page_mounts(folder)))
                url = server.url + quote(path.relative_to(folder).as_posix())
            tab = FieldPage(pyfield_browser.new_context(**context), field)
            cleanup.callback(tab.close)
            tab.open_paused(url)
            return tab

        yield open_field
