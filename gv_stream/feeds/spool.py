"""Rows put aside by match, in memory while they are few and on disk after that."""

import tempfile
import weakref
from collections.abc import Iterator

import numpy as np

from gv_stream.pairs.arrays import Array, Ints, grown

_IN_MEMORY_BYTES = 8 * 2**20


class Spool:
    def __init__(self, row: np.dtype[np.void]) -> None:
        self._row = row
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115 - closed with the spool
        weakref.finalize(self, self._file.close)
        self._bounds: list[Ints] = []  # for each batch, the row at which each match starts
        self.sizes: Ints = np.zeros(0, np.int64)  # rows, by match number

    def add(self, matches: Array, rows: Array) -> None:
        if (matches[1:] < matches[:-1]).any():
            rows = rows.take(np.argsort(matches, kind="stable"))
        sizes = np.bincount(matches, minlength=len(self.sizes))
        self._bounds.append(self.sizes.sum() + np.concatenate([[0], np.cumsum(sizes)]))
        self.sizes = grown(self.sizes, len(sizes), 0) + sizes
        self._file.write(rows.view(np.uint8).data)

    def rows(self, match: int) -> Array:
        """In the order in which they were added. All batches must have been added by now."""
        return np.frombuffer(b"".join(self._pieces(match)), self._row)

    def _pieces(self, match: int) -> Iterator[bytes]:
        for bounds in self._bounds:
            if match + 1 < len(bounds) and (count := bounds[match + 1] - bounds[match]):
                self._file.seek(int(bounds[match]) * self._row.itemsize)
                yield self._file.read(int(count) * self._row.itemsize)
