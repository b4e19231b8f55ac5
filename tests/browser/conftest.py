import itertools
import os
import re
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from urllib.parse import urlsplit

import pytest

from pyfield.testing.browsers import find_browser, launch
from pyfield.testing.field_page import FieldPage
from tests.browser.gpu_support import FLAGS
from tests.browser.webkit.driver import find_webkit
from tests.browser.webkit.page import Browser as WebKit
from tests.browser.webkit.page import Page as WebKitPage
from tests.hosting import Host

page_numbers = itertools.count()


def pytest_generate_tests(metafunc):
    if "browser_name" in metafunc.fixturenames:
        marked = filter(metafunc.definition.get_closest_marker, ["firefox", "webkit"])
        names = os.environ.get("PYFIELD_BROWSERS", "").split() or ["chromium", *marked]
        metafunc.parametrize("browser_name", names, scope="session")


@pytest.fixture(scope="session")
def launch_once(pyfield_playwright):
    """Each browser stays open for the session, however often the tests change between them."""
    with ExitStack() as browsers:

        def start(name, is_optimized):
            if name == "webkit":
                browser = WebKit({} if is_optimized else {"JSC_useOMGJIT": "0"})
            else:
                flags = [] if is_optimized else ["--js-flags=--liftoff-only"]
                browser = launch(pyfield_playwright, name, flags)
            return browsers.enter_context(closing(browser))

        yield cache(start)


@pytest.fixture(scope="module")
def browser(request, pyfield_playwright, launch_once, browser_name):
    """Optimizing Pyodide takes seconds in every page, and few of them live to gain by it."""
    if browser_name == "firefox" and not find_browser(pyfield_playwright, "firefox"):
        pytest.skip("Firefox is not installed")
    if browser_name == "webkit" and not find_webkit():
        pytest.skip("WebKitGTK's driver or Xvfb is not installed")
    # Firefox optimizes only what is hot, which costs it nothing.
    is_optimized = browser_name == "firefox" or request.node.get_closest_marker("optimized")
    return launch_once(browser_name, bool(is_optimized))


@pytest.fixture(scope="session")
def server(dist):
    with Host(dist) as host:
        yield host


@pytest.fixture(scope="session")
def stock_pyodide(server, tmp_path_factory):
    """The indexURL of an unmodified Pyodide that offers micropip and the whole of numpy."""
    return server.add_stock_pyodide(tmp_path_factory.mktemp("stock-pyodide"))


def complaints(tab, allowed_errors):
    if isinstance(tab.page, WebKitPage) and not tab.page.is_closed():
        tab.page.collect_messages()
    found = [
        f"console error: {error}"
        for error in tab.errors
        if not any(re.search(pattern, error) for pattern in allowed_errors)
    ]
    return found + [
        f"request to another host: {url}"
        for url in tab.requests
        if url.startswith("http") and urlsplit(url).hostname not in ("127.0.0.1", "localhost")
    ]


@contextmanager
def page_opener(browser, server):
    opened = []

    def open_page(
        html=None, *, url=None, headers=None, allow_errors=(), init_script=None, **options
    ):
        """Open an HTML string, or a URL (relative to the built site), in a new context.

        Gives a FieldPage. Other keywords go to Playwright's new_context. A console error that
        matches no pattern in `allow_errors`, or a request to another host, fails the test.
        """
        if html is not None:
            url = server.add(f"page-{next(page_numbers)}.html", html, headers)
        context = browser.new_context(**{"viewport": {"width": 1000, "height": 700}, **options})
        if init_script:
            context.add_init_script(init_script)
        tab = FieldPage(context)
        opened.append((tab, allow_errors))
        tab.page.goto(url if "://" in url else server.url + url.lstrip("/"))
        return tab

    yield open_page
    # A page that has crashed cannot be asked, and must not stay open beside later tests.
    with ExitStack() as tabs:
        for tab, _ in opened:
            if not tab.page.is_closed():
                tabs.callback(tab.close)
        found = [complaint for tab, allowed in opened for complaint in complaints(tab, allowed)]
    assert not found, "\n".join(found)


@pytest.fixture
def open_page(browser, server):
    with page_opener(browser, server) as opener:
        yield opener


@pytest.fixture(scope="module")
def open_shared_page(browser, server):
    """`open_page` for module-scoped fixtures, so that several tests pay for one boot."""
    with page_opener(browser, server) as opener:
        yield opener


@pytest.fixture(scope="module")
def open_on_gpu(pyfield_playwright, server):
    """`open_shared_page` in a Chromium that has WebGPU."""
    with (
        launch(pyfield_playwright, "chromium", FLAGS) as browser,
        page_opener(browser, server) as opener,
    ):
        yield opener
