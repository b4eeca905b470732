"""Every refusal has one shape: a code, and each problem's place, cause and mend."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from gv_stream.records.api import Failure, Refused
from gv_stream.records.problems import InputError, Problem, Unavailable
from gv_stream.web.answers import json_answer

_MOST_PROBLEMS = 100
_STATUSES = {
    "no_key": 401,
    "unknown_key": 401,
    "revoked_key": 401,
    "not_yours": 403,
    "not_found": 404,
    "too_slow": 408,
    "reused_id": 409,
    "too_large": 413,
    "bad_encoding": 415,
    "too_many_requests": 429,
    "try_again": 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "2"}}
FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "Refused. The code names the reason."},
    503: {"model": Failure, "description": "Nothing was acknowledged. Try again."},
}


def failure_of(error: InputError) -> Failure:
    code = error.code if isinstance(error, Refused) else "invalid"
    return Failure(code=code, message=str(error), problems=error.problems[:_MOST_PROBLEMS])


def try_again(place: str, cause: str) -> Refused:
    return Refused.because("try_again", place, cause, "try again, which is safe")


def install(app: FastAPI) -> None:
    for kind in InputError, Unavailable, RequestValidationError:
        app.add_exception_handler(kind, _answer)


async def _answer(_: Request, error: Exception) -> Response:
    failure = failure_of(_as_input_error(error))
    status = _STATUSES.get(failure.code, 422)
    return json_answer(failure, status, _HEADERS.get(status))


def _as_input_error(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, RequestValidationError):
        return InputError(
            Problem(" ".join(map(str, detail["loc"])), detail["msg"], "see /docs for what the route takes")
            for detail in error.errors()
        )
    # The error's own words name the arena's hosts and files, so they go only to the server's log.
    return try_again("the arena", "is unavailable at the moment, and nothing was acknowledged")
