"""Find, install and launch the browsers that tests run in."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

PROGRAMS = {
    "chromium": [
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
    "firefox": ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
}
UNWANTED_FEATURES = [
    # Each new window would spend a second of CPU time on an address bar that nobody sees.
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    # Each new context would also start a renderer that it never uses.
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it names what disturbs automation or calls other hosts.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "DialMediaRouteProvider",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "Translate",
]
CHROMIUM_FLAGS = [
    "--disable-quic",
    "--enable-unsafe-swiftshader",
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
]


def find_browser(playwright: Playwright, name: str) -> str | None:
    """The path in $PYFIELD_CHROMIUM or $PYFIELD_FIREFOX, else an installed browser's."""
    if chosen := os.environ.get(f"PYFIELD_{name.upper()}"):
        return chosen
    for program in PROGRAMS[name]:
        if path := shutil.which(program):
            return path
    if name == "chromium" and Path(playwright.chromium.executable_path).exists():
        return playwright.chromium.executable_path
    return None


def launch(playwright: Playwright, name: str = "chromium", flags: Sequence[str] = ()) -> Browser:
    """`flags` go on Chromium's command line."""
    path = find_browser(playwright, name)
    if path is None:
        raise FileNotFoundError(
            f"No {name} was found. Install it (`python -m pyfield.testing` installs Chromium), "
            f"or set PYFIELD_{name.upper()} to its path."
        )
    if name == "firefox":
        return playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    return playwright.chromium.launch(executable_path=path, args=[*CHROMIUM_FLAGS, *flags])


def install_chromium() -> None:
    """Install Chromium unless there is one: the system's package as root, else Playwright's."""
    with sync_playwright() as playwright:
        if find_browser(playwright, "chromium"):
            return
    print("Installing Chromium", flush=True)
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(["apt-get", "install", "-qq", "--yes", "chromium"], check=False)
        if shutil.which("chromium"):
            return
    command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    if subprocess.run(command, check=False).returncode:
        sys.exit("Chromium could not be installed. Install Chrome, or set PYFIELD_CHROMIUM.")
