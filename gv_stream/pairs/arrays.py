"""Array types, and two small operations that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.int64]


def grown(array: Array, length: int, fill: Any) -> Array:
    """The array, padded at its end to this length."""
    if len(array) >= length:
        return array
    return np.concatenate([array, np.full((length - len(array), *array.shape[1:]), fill, array.dtype)])


def spans(first: Array, stop: Array) -> Ints:
    """The ranges `first[i]` to `stop[i]`, one after another."""
    lengths = stop - first
    indexes: Ints = np.repeat(first - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    return indexes
