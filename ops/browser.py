"""Real Chromium, driven by Playwright."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, sync_playwright

from ops.throwaway import program

_FLAGS = ["--disable-lcd-text"]  # no coloured fringes in pictures


@contextmanager
def chromium() -> Iterator[Browser]:
    path = program("chromium")
    with (
        sync_playwright() as driver,
        closing(driver.chromium.launch(executable_path=path, args=_FLAGS)) as browser,
    ):
        yield browser
