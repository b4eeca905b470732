"""A file made ready to send many times: compressed, tagged, and with its headers."""

import gzip
import hashlib

from fastapi import Request, Response

from gv_stream.web.site.rendering import CONTENT_POLICY

_MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
}


class Document:
    def __init__(self, content: bytes, suffix: str, status: int = 200) -> None:
        self._content, self._packed, self._status = content, gzip.compress(content, 6, mtime=0), status
        self._tag = f'W/"{hashlib.sha256(content).hexdigest()[:32]}"'
        self._headers = {
            "content-type": _MEDIA_TYPES[suffix],
            "etag": self._tag,
            "cache-control": "no-cache",
            "vary": "accept-encoding",
            "content-security-policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
            "x-content-type-options": "nosniff",
            "referrer-policy": "no-referrer",
        }

    def answer(self, request: Request) -> Response:
        if self._status == 200 and self._tag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=self._headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self._packed, self._status, self._headers | {"content-encoding": "gzip"})
        return Response(self._content, self._status, self._headers)
