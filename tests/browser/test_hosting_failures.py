"""Whatever a host gets wrong ends in a working field, or in one error with cause and cure."""

import gzip
import re
import threading
from contextlib import ExitStack
from http import HTTPStatus

import pytest

from pyfield.distribution.server import content_type
from tests.browser.hosting_support import OUTCOME, assert_field_runs, page_with
from tests.hosting import Host

WORKER, OBSERVER, GLUE = r"worker\.\w+\.js", r"site\.\w+\.js", r"pyodide\.\w+\.js"
WASM, STDLIB, NUMPY = r"pyodide\.\w+\.bin", r"stdlib\.\w+\.bin", r"numpy\.\w+\.bin"
HTML = {"Content-Type": "text/html"}


def missing(request, content, headers):
    request.reply(HTTPStatus.NOT_FOUND, b"", {})


def replaced_by_index(request, content, headers):
    request.reply(HTTPStatus.OK, b"<!doctype html><title>My app</title>", HTML)


def truncated(request, content, headers):
    request.reply(HTTPStatus.OK, content[: len(content) // 2], headers)


def emptied(request, content, headers):
    request.reply(HTTPStatus.OK, b"", headers)


def altered(request, content, headers):
    request.reply(HTTPStatus.OK, content[:-9] + bytes(byte ^ 1 for byte in content[-9:]), headers)


def mistyped(request, content, headers):
    request.reply(HTTPStatus.OK, content, {"Content-Type": "text/plain"})


def cut_off(request, content, headers):
    request.reply(HTTPStatus.OK, content[:1000], {**headers, "Content-Length": str(len(content))})
    request.close_connection = request.command == "GET"


def stalled(request, content, headers):
    cut_off(request, content, headers)
    if request.command == "GET":
        request.server.closing.wait()


@pytest.fixture(scope="module")
def open_faulty(open_shared_page, dist):
    """Open the page on a host of its own that applies `fault` to the files matching `pattern`."""
    closing = threading.Event()

    def open_faulty(pattern, fault):
        def intercept(request):
            if not re.search(pattern, request.path):
                return False
            content = (dist / request.path[1:]).read_bytes()
            fault(request, content, {"Content-Type": content_type(request.path)})
            return True

        host = hosts.enter_context(Host(dist))
        host.intercept, host.closing = intercept, closing
        return open_shared_page(url=host.add("index.html", page_with()), allow_errors=[""])

    with ExitStack() as hosts:
        yield open_faulty
        closing.set()


@pytest.fixture(scope="module", autouse=True)
def stalling(open_faulty, browser_name):
    """Opened first and examined last, so that the other tests fill the wait."""
    files = [WORKER, GLUE, WASM] if browser_name == "chromium" else []
    return {pattern: open_faulty(pattern, stalled) for pattern in files}


def assert_one_error(tab, pattern):
    """Where only Python is missing, the field runs on, and a call that needs Python fails."""
    runs = pattern.startswith((GLUE, WASM, STDLIB, NUMPY))
    needy = "pyfield.ready.then((field) => field.runPython('1').catch((error) => error.message))"
    message = tab.page.evaluate(needy if runs else OUTCOME)
    assert re.search(pattern, message or "the field started")
    tab.page.click("a")
    assert tab.page.url.endswith("#clicked")
    assert tab.page.locator("canvas").count() == runs
    assert runs or tab.page.locator("h1").get_attribute("style") is None
    ours = [error for error in tab.errors if "pyfield: " in error]
    assert len(ours) == 1
    assert message in ours[0]
    assert message.count("pyfield: ") == 1
    tab.close()


@pytest.mark.parametrize(
    ("file", "fault", "cause_and_cure"),
    [
        (WORKER, missing, "is missing.*404.*Upload"),
        (WORKER, truncated, "is truncated.*Upload"),
        (WORKER, mistyped, "MIME type.*text/javascript"),
        (OBSERVER, replaced_by_index, "is missing.*HTML page.*Upload"),
        (OBSERVER, emptied, "is truncated.*Upload"),
        (GLUE, truncated, "is truncated.*Upload"),
        (GLUE, mistyped, "MIME type.*text/javascript"),
        (WASM, missing, "is missing.*404.*updated while this page was open, reload.*Upload"),
        (WASM, cut_off, "cut short.*reload"),
        (STDLIB, replaced_by_index, "is missing.*HTML page.*Upload"),
        (STDLIB, altered, "is damaged.*Upload"),
        (NUMPY, truncated, "is truncated.*Upload"),
    ],
)
def test_a_bad_file_is_named(open_faulty, file, fault, cause_and_cure):
    assert_one_error(open_faulty(file, fault), f"{file}.* {cause_and_cure}")


def test_head_requests_and_the_labels_of_the_large_files_do_not_matter(open_faulty):
    def careless(request, content, headers):
        if request.command == "HEAD":
            request.close_connection = True
        elif re.search(WASM, request.path):
            request.reply(HTTPStatus.OK, content, {"Content-Encoding": "gzip"})
        elif re.search(NUMPY, request.path):
            request.reply(HTTPStatus.OK, gzip.compress(content, 1), {"Content-Encoding": "gzip"})
        else:
            request.reply(HTTPStatus.OK, content, HTML)

    tab = open_faulty(r"\.bin", careless)
    assert_field_runs(tab)
    tab.close()


@pytest.mark.firefox
@pytest.mark.parametrize(
    ("policy", "refused"),
    [
        ("script-src {host}; worker-src blob: {host}", "WebAssembly"),
        ("worker-src 'self'", "worker-src"),
        ("connect-src 'self'", "connect-src"),
    ],
)
def test_a_refusal_by_policy_gives_a_policy_that_works(open_page, dist, policy, refused):
    with Host(dist) as cdn:
        headers = {"Content-Security-Policy": policy.format(host=cdn.url)}
        tab = open_page(
            page_with(f"{cdn.url}pyfield/pyfield.js"), headers=headers, allow_errors=[""]
        )
        cure = f"Allow: script-src {cdn.url[:-1]} 'wasm-unsafe-eval'"
        assert_one_error(tab, f"Content-Security-Policy refuses.*{refused}.*{cure}")


@pytest.mark.parametrize(
    ("policy", "embedder", "cure"),
    [
        (
            "require-trusted-types-for 'script'; trusted-types app",
            "",
            "trusted-types list: pyfield",
        ),
        ("worker-src 'self'", "require-corp", "Embedder-Policy.*same header.*blob:"),
    ],
)
def test_a_worker_that_the_page_forbids_gives_a_cure(open_page, policy, embedder, cure):
    headers = {"Content-Security-Policy": policy, "Cross-Origin-Embedder-Policy": embedder}
    assert_one_error(open_page(page_with(), headers=headers, allow_errors=[""]), cure)


def test_a_second_origin_without_cors_is_named(open_page, dist):
    with Host(dist) as cdn:
        cdn.headers = {"Access-Control-Allow-Origin": "null"}
        tab = open_page(page_with(f"{cdn.url}pyfield/pyfield.js"), allow_errors=[""])
        assert_one_error(tab, "Access-Control-Allow-Origin")


@pytest.mark.firefox
def test_a_page_opened_as_a_file_is_told_to_use_a_server(open_page, dist, tmp_path):
    page = tmp_path / "index.html"
    page.write_text(page_with((dist / "pyfield/pyfield.js").as_uri()))
    assert_one_error(open_page(url=page.as_uri(), allow_errors=[""]), "file://.*pyfield serve")


def test_a_page_opened_as_a_file_works_with_a_hosted_folder(open_page, server, tmp_path):
    page = tmp_path / "index.html"
    page.write_text(page_with(f"{server.url}pyfield/pyfield.js"))
    assert_field_runs(open_page(url=page.as_uri(), allow_errors=["ERR_FILE_NOT_FOUND"]))


@pytest.mark.parametrize("file", [WORKER, GLUE, WASM])
def test_a_stalled_download_ends(stalling, file):
    assert_one_error(stalling[file], f"{file} stalled.*reload")
