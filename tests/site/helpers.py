import socket
import subprocess
import threading
from contextlib import contextmanager
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import httpx
import uvicorn

from gv_stream.simulator.entrants import ENTRANTS
from gv_stream.simulator.season import simulate
from gv_stream.simulator.valuers import ELEMENT_ENTRANTS
from gv_stream.web.app import create_app
from gv_stream.web.site.paths import SeasonPaths
from tests.conftest import eventually, gv_process

SCRIPT, FORMULA, LATE, LONG = '"><script>alert(1)</script>', "=1+1", "../../etc/é?#%2f", "W" * 128
NAMES = SCRIPT, FORMULA, LATE, LONG
SEASON = "../<img src=x onerror=alert(2)>&=2021/22"
PATHS = SeasonPaths(SEASON)


def odd_season():
    raters, valuers = (
        [entrant._replace(name=name) for entrant, name in zip(entrants, NAMES, strict=False)]
        for entrants in (ENTRANTS, ELEMENT_ENTRANTS[:2])
    )
    records = simulate(3, leagues=1, clubs=12, rounds=13, entrants=raters, element_entrants=valuers).records
    return [r.model_copy(update={"season": SEASON}) if r.type == "fixture" else r for r in records]


@contextmanager
def served(arena):
    """A client of the whole app, which runs in a thread so that it can keep the arena's own clock."""
    server = uvicorn.Server(uvicorn.Config(create_app(arena), log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with client_of(listener.getsockname()[1]) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def running(*arguments, **variables):
    with subprocess.Popen(**gv_process(*arguments, **variables)) as process:
        try:
            yield process
        finally:
            process.kill()


def client_of(port):
    return httpx.Client(base_url=f"http://127.0.0.1:{port}/", trust_env=False, timeout=90)


def settled_board(client, check=lambda board: True):
    def settled():
        try:
            board = client.get("api/v1/board").raise_for_status().json()
        except httpx.HTTPError as error:
            raise AssertionError from error
        assert not board["stalled"]
        assert not board["updating"]
        assert check(board)
        return board

    return eventually(settled)


def visit(page, client, path=""):
    page.goto(f"{client.base_url}{path}")


def crawl(client, start=""):
    """Every file that links lead to, by URL. Each must be there, and under the start."""
    root = f"{client.base_url}{start}"
    waiting, found = [f"{root}index.html"], {}
    while waiting:
        if (url := waiting.pop()) not in found:
            assert url.startswith(root)
            found[url] = response = client.get(url).raise_for_status()
            if url.endswith(".html"):
                waiting += [urldefrag(urljoin(url, link)).url for link in _links(response.text)]
    return found


def _links(html):
    links, parser = [], HTMLParser()
    parser.handle_starttag = lambda _, pairs: links.extend(v for name, v in pairs if name in ("href", "src"))
    parser.feed(html)
    return links
