"""The embedded log: one SQLite file, which several processes may share."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from gv_stream.arena.log import SNAPSHOTS, SOURCES, Draft, Headers, Message, Partition, Position
from gv_stream.log.text import header_pairs, headers_of
from gv_stream.records.problems import InputError, Unavailable

FORMAT = 1
_PAGE = 256  # messages at a time, so that no read holds the file for long
_MEND = "Check that the disk has room and that the file is a writable arena log, then try again"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (
    topic TEXT NOT NULL,
    offset INTEGER NOT NULL,
    appended_at INTEGER NOT NULL,
    key BLOB NOT NULL,
    value BLOB NOT NULL,
    headers TEXT NOT NULL,
    PRIMARY KEY (topic, offset)
)"""
_READ = """
SELECT offset, appended_at, key, value, headers FROM messages
WHERE topic = ? AND offset >= ? AND offset < ? ORDER BY offset LIMIT ?"""


class SqliteLog:
    """Each topic has one partition. An append is one transaction, synced to disk."""

    def __init__(self, path: Path, clock: Callable[[], int]) -> None:
        self.partitions = dict.fromkeys((*SOURCES, SNAPSHOTS), 1)
        self._path, self._clock = path, clock
        self._connections = threading.local()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds providers' secrets; SQLite gives its side files the same mode
        with self._database() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                database.execute("BEGIN IMMEDIATE")
                database.execute(_SCHEMA)
                database.execute(f"PRAGMA user_version = {FORMAT}")
                database.execute("COMMIT")
            elif version != FORMAT:
                raise InputError.of(str(path), f"is a log of format {version}", "upgrade gv-stream")

    def append(self, drafts: Sequence[Draft]) -> list[Message]:
        if not drafts:
            return []
        with self._database() as database:
            database.execute("BEGIN IMMEDIATE")
            ends, now = self.ends({Partition(draft.topic, 0) for draft in drafts}), self._clock()
            messages, rows = [], []
            for topic, key, value, headers, _ in drafts:
                partition = Partition(topic, 0)
                messages.append(Message(partition, ends[partition], now, key, value, headers))
                rows.append((topic, ends[partition], now, key, value, json.dumps(header_pairs(headers))))
                ends[partition] += 1
            database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)", rows)
            database.execute("COMMIT")
        return messages

    def ends(self, partitions: Iterable[Partition]) -> Position:
        query = "SELECT coalesce(max(offset) + 1, 0) FROM messages WHERE topic = ?"
        with self._database() as database:
            return {
                partition: database.execute(query, [partition.topic]).fetchone()[0]
                for partition in partitions
            }

    def read(self, partition: Partition, start: int, stop: int) -> Iterator[Message]:
        for first in range(start, stop, _PAGE):
            with self._database() as database:
                rows = database.execute(_READ, (partition.topic, first, stop, _PAGE)).fetchall()
            for offset, appended_at, key, value, headers in rows:
                yield Message(partition, offset, appended_at, key, value, _headers(headers))

    def close(self) -> None:
        self._connections = threading.local()  # a connection closes with its last reference

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        database = getattr(self._connections, "open", None)
        try:
            if database is None:
                database = self._connections.open = self._connect()
            yield database
        except BaseException as error:
            if database and database.in_transaction:
                database.rollback()
            if isinstance(error, sqlite3.DatabaseError):
                raise Unavailable(f"{self._path}: {error}. {_MEND}.") from error
            raise

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=60, isolation_level=None)
        database.execute("PRAGMA synchronous = FULL")
        # Two processes that both turn a new file to WAL get "busy" at once, whatever the timeout.
        for wait in (0.02, 0.1, 0.5, 2, None):
            try:
                database.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if wait is None or error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(wait)
        return database


@lru_cache(maxsize=64)
def _headers(text: str) -> Headers:
    return headers_of(json.loads(text))
