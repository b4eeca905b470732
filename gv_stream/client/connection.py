"""HTTP to an arena, with retries, and with its refusals as exceptions."""

import ipaddress
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import httpx
from pydantic import ValidationError

from gv_stream.records.api import Failure, Refused
from gv_stream.records.problems import InputError, Unavailable

_BUSY = 408, 429, 502, 503, 504
_TIMEOUT = httpx.Timeout(300, connect=10)  # a season of elements is checked and written before the answer
_LONGEST_WAIT = 8  # seconds


class Connection:
    def __init__(self, url: str, key: str | None, patience: float, allow_http: bool) -> None:
        address = _checked(url, allow_http or not key)
        self._url, self._patience = str(address.copy_with(username=None, password=None)), patience
        self._http = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT,
            trust_env=address.scheme == "https",  # a proxy would see the key in plain HTTP
        )

    def get(self, path: str, **query: Any) -> bytes:
        return self.request("GET", path, {name: value for name, value in query.items() if value is not None})

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        body: Callable[[], Iterable[bytes]] | None = None,
    ) -> bytes:
        """`body` is called once for each try."""
        gives_up_at, wait = time.monotonic() + self._patience, 0.5
        while True:
            try:
                answer = self._http.request(
                    method, f"api/v1/{path}", params=query, headers=headers, content=body() if body else None
                )
                if answer.is_success:
                    return answer.content
                if answer.status_code not in _BUSY:
                    raise self._refusal(answer)
                trouble = str(self._refusal(answer))
            except httpx.TransportError as error:
                trouble = (
                    f"{self._url}: {error or 'no answer'}. Mend: check GV_URL, then try again, which is safe."
                )
            if time.monotonic() + wait > gives_up_at:
                raise Unavailable(trouble)
            time.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT)

    def close(self) -> None:
        self._http.close()

    def not_an_arena(self, what: str) -> InputError:
        return InputError.of(self._url, f"answered with {what}, not as an arena does", "check GV_URL")

    def _refusal(self, answer: httpx.Response) -> InputError:
        try:
            failure = Failure.model_validate_json(answer.content)
        except ValidationError:
            return self.not_an_arena(f"status {answer.status_code}")
        return Refused(failure.code, failure.problems)


def _checked(url: str, allow_http: bool) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError.of("GV_URL", "is not a URL", "write it as https://HOST or http://127.0.0.1:8000")
    if address.scheme == "http" and not (allow_http or _is_loopback(address.host)):
        mend = "use https, or on a network that you trust set GV_ALLOW_HTTP=1"
        raise InputError.of("GV_URL", "is plain HTTP, which would show your key to the network", mend)
    return address


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
