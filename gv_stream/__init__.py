"""gv-stream judges football ratings on football they had not seen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gv_stream.boards.results import Board as Board
    from gv_stream.client.client import Client as Client
    from gv_stream.feeds.labelling import label_actions as label_actions
    from gv_stream.records.problems import InputError as InputError
    from gv_stream.records.problems import Unavailable as Unavailable
    from gv_stream.records.settings import Settings as Settings
    from gv_stream.rehearsal import rehearse as rehearse

# Loaded on first use, so that `gv --help` does not wait for NumPy and numba.
_HOMES = {
    "Board": "boards.results",
    "Client": "client.client",
    "InputError": "records.problems",
    "Settings": "records.settings",
    "Unavailable": "records.problems",
    "label_actions": "feeds.labelling",
    "rehearse": "rehearsal",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
