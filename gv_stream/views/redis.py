"""The view in Redis. A table is a hash, and its token a key beside it that every write watches."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from gv_stream.arena.live.view import LEASE_SECONDS, Token
from gv_stream.records.problems import InputError, Unavailable

FORMAT = 1
_TIMEOUT_SECONDS = 5


class RedisView:
    def __init__(self, url: str, prefix: str) -> None:
        self._prefix = f"{prefix}:v{FORMAT}"
        try:
            self._redis: Any = redis.Redis.from_url(
                url if "://" in url else f"redis://{url}",
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
                retry=Retry(NoBackoff(), 1),  # once, for a connection that a restart has closed
            )
        except ValueError:
            raise InputError.of("GV_REDIS", "is not a Redis URL", "write it as redis://host:6379") from None

    def write(
        self,
        name: str,
        last: Token,
        new: Token,
        changes: Mapping[str, bytes | None],
        whole: Mapping[str, bytes],
    ) -> None:
        table, fence = self._key(name), self._key(f"fence:{name}")

        def transaction(pipe: Any) -> None:
            stored = _token(pipe.get(fence))
            new.check_not_behind(stored)
            pipe.multi()
            if stored != last:
                pipe.delete(table)
            cells = changes if stored == last else whole
            if written := {field: cell for field, cell in cells.items() if cell is not None}:
                pipe.hset(table, mapping=written)
            if deleted := cells.keys() - written.keys():
                pipe.hdel(table, *deleted)
            # It lapses, because a group that Kafka has forgotten counts its generations from 1 again.
            pipe.set(fence, f"{new.generation} {new.version}", ex=LEASE_SECONDS)

        with _reachable():
            self._redis.transaction(transaction, fence)

    def read(self, name: str) -> dict[str, bytes]:
        with _reachable():
            return {field.decode(): cell for field, cell in self._redis.hgetall(self._key(name)).items()}

    def read_fields(self, name: str, fields: Sequence[str]) -> list[bytes | None]:
        with _reachable():
            return list(self._redis.hmget(self._key(name), fields))

    def tokens(self, names: Sequence[str]) -> list[Token | None]:
        with _reachable():
            return list(map(_token, self._redis.mget([self._key(f"fence:{name}") for name in names])))

    def _key(self, name: str) -> str:
        return f"{self._prefix}:{name}"


def _token(stored: bytes | None) -> Token | None:
    if stored is None:
        return None
    generation, version = stored.decode().split()
    return Token(int(generation), version)


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        raise Unavailable(f"Redis: {error} Check that it runs, and GV_REDIS, then try again.") from error
