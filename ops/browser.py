"""Real Chromium, driven by Playwright."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, sync_playwright

from ops.throwaway import program


@contextmanager
def chromium() -> Iterator[Browser]:
    path = program("chromium")
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=path)) as browser:
        yield browser
