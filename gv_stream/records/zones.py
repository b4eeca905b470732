"""From a place on the pitch to the vocabulary's zone."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gv_stream.records.vocabulary import COLUMNS, ROWS


def zone_indexes(along: ArrayLike, across: ArrayLike, length: float, width: float) -> NDArray[np.uint8]:
    """Indexes into `vocabulary.ZONES`, for a pitch of that size in any unit.

    `along` runs from the acting side's own goal line and `across` from its right touchline. A place on a
    border is in the zone that starts there, and one off the pitch is in the nearest zone.
    """
    return _band(along, length, len(COLUMNS)) * np.uint8(len(ROWS)) + _band(across, width, len(ROWS))


def _band(distances: ArrayLike, extent: float, bands: int) -> NDArray[np.uint8]:
    # Multiplied first, so that a border such as 50 of 100 stays exact.
    with np.errstate(over="ignore"):  # an infinite one is clipped like any other
        scaled = np.asarray(distances, np.float64) * bands / extent
    if np.isnan(scaled).any():
        raise ValueError("a coordinate is missing, so it has no zone")
    return np.clip(scaled, 0, bands - 1).astype(np.uint8)
