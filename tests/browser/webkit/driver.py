"""Starts WebKitGTK on a virtual screen, and speaks WebDriver to it."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error


def find_webkit():
    """MiniBrowser's path, if it is installed together with its driver and a virtual screen."""
    if shutil.which("WebKitWebDriver") and shutil.which("Xvfb"):
        return next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    return None


@contextmanager
def virtual_screen():
    """Gives the value for $DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1400x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


def wait_until(condition, seconds=60):
    """Give the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise Error(f"Timeout of {seconds} s exceeded")
        time.sleep(0.05)
    return value


class Session:
    """One browser with an empty profile. A driver serves only one, so each has its own."""

    def __init__(self, display, proxy, environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folders = {f"XDG_{kind}_HOME": self.folder.name for kind in ("CACHE", "CONFIG", "DATA")}
        desktop = {"DISPLAY": display, "DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}
        self.driver = subprocess.Popen(
            ["WebKitWebDriver", f"--port={self.port}"],
            env={**os.environ, **folders, **desktop, **environment},
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        wanted = {
            "webkitgtk:browserOptions": {"binary": str(find_webkit()), "args": ["--automation"]},
            "proxy": {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy},
            "timeouts": {"script": 150_000},
        }
        self.path = "/session"
        try:
            wait_until(self.is_listening)
            self.path += "/" + self.send("", capabilities={"alwaysMatch": wanted})["sessionId"]
        except BaseException:
            self.close()
            raise

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def send(self, command, method="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            payload = json.dumps(body) if method == "POST" else None
            connection.request(method, self.path + command, payload)
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != 200:
            raise Error(f"{value['error']}: {value['message']}")
        return value

    def close(self):
        os.killpg(self.driver.pid, signal.SIGKILL)
        self.driver.wait()
        self.folder.cleanup()
