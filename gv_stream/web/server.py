"""Runs the app on a port, until it is told to stop."""

import socket
import sys

import uvicorn

from gv_stream.records.problems import InputError
from gv_stream.web.app import create_app
from gv_stream.web.collector import keep_pauses_short
from gv_stream.wiring import Arena

_GRACE_SECONDS = 5  # for requests that are under way at a shutdown


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """An event stream never ends by itself, so it is hung up on. Its page will connect again."""
        for connection in list(self.server_state.connections):
            cycle = getattr(connection, "cycle", None)
            if cycle and cycle.response_started and cycle.scope["path"].endswith("/events"):
                connection.transport.close()
        await super().shutdown(sockets)


def serve(arena: Arena, host: str, port: int) -> None:
    app = create_app(arena)
    family, written = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"cannot be listened on ({error.strerror})"
        raise InputError.of(f"{host}:{port}", cause, "choose another with --port or --host") from None
    with listener:
        url = f"http://{written}:{listener.getsockname()[1]}"
        print(f"The board is at {url}/ and the API at {url}/docs", file=sys.stderr, flush=True)
        keep_pauses_short()
        # No access log: it would cost a tenth of the rate, and a key pasted into a URL would land in it.
        config = uvicorn.Config(
            app, log_config=None, access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS
        )
        _Server(config).run([listener])
