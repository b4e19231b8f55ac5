"""WebDriver has no init scripts and tells of no requests, so the browser goes through a proxy."""

import base64
import hashlib
import http.client
import re
from http import HTTPStatus
from urllib.parse import urlsplit

from pyfield.distribution.server import Handler, Server

DOCTYPE = re.compile(rb"(\xef\xbb\xbf)?(\s*<!doctype[^>]*>)?", re.IGNORECASE)
# These describe one hop, and the proxy's reply has its own.
NOT_PASSED_ON = {"content-length", "transfer-encoding", "connection", "date", "server"}


def with_first_script(html, headers, source):
    """Put a script that leaves no element at the top of a page, and let its policy allow it."""
    script = f"{{{source}\n}}document.currentScript.remove()".encode()
    digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
    if policy := headers.get("content-security-policy"):
        allowed = rf"\g<0> 'sha256-{digest}'"
        headers["content-security-policy"] = re.sub(r"script-src(?![^;]*inline')", allowed, policy)
    start = DOCTYPE.match(html).end()
    return b"%b<script>%b</script>%b" % (html[:start], script, html[start:])


class Forwarder(Handler):
    def do_GET(self):  # noqa: N802 - the name http.server calls
        self.server.on_request(self.path)
        url = urlsplit(self.path)
        if url.hostname not in ("127.0.0.1", "localhost"):
            self.refuse(HTTPStatus.FORBIDDEN, "Tests stay on this machine")
            return
        is_page = "text/html" in self.headers.get("Accept", "")
        if is_page:
            del self.headers["Accept-Encoding"]
        host = http.client.HTTPConnection(url.netloc)
        try:
            host.request(self.command, self.path.split(url.netloc, 1)[1], headers=self.headers)
            response = host.getresponse()
            body = response.read()
        finally:
            host.close()
        headers = {name.lower(): value for name, value in response.headers.items()}
        headers = {name: value for name, value in headers.items() if name not in NOT_PASSED_ON}
        if is_page and body and "html" in headers.get("content-type", ""):
            body = with_first_script(body, headers, "\n}{".join(self.server.scripts))
        self.reply(HTTPStatus(response.status), body, headers)

    def do_CONNECT(self):  # noqa: N802
        self.server.on_request(f"https://{self.path}/")
        self.refuse(HTTPStatus.FORBIDDEN, "Tests stay on this machine")


class Proxy(Server):
    """Runs `scripts` first in every page, and tells `on_request` of every URL."""

    def __init__(self):
        super().__init__({}, handler=Forwarder)
        self.scripts = []
        self.on_request = lambda url: None
