"""Keeps Playwright's event loop away from the tests that do not use it.

Playwright's synchronous API marks its loop as running for as long as it lives, which is the whole
session. `asyncio.run` and pytest-asyncio refuse to start beside a running loop.
"""

import asyncio
from collections.abc import Generator
from typing import Any

import pytest


class LoopSwitch:
    """A pytest plugin. Make it just after Playwright has started."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()

    def turn(self, on: bool) -> None:
        asyncio._set_running_loop(self.loop if on else None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self.turn("pyfield_playwright" in getattr(item, "fixturenames", ()))

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
    ) -> Generator[None, object, object]:
        """A fixture may be torn down during any later test, so it gets back what it began with."""
        on = bool({"pyfield_playwright", "pyfield_browser"} & set(request.fixturenames))
        self.turn(on)
        try:
            return (yield)
        finally:
            fixturedef.addfinalizer(lambda: self.turn(on))
