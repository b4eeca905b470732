"""How long work tells its caller where it is."""

from collections.abc import Callable

Report = Callable[[str, int, int], None]  # what is being done, how much of it is done, how much there is


def quietly(_doing: str, _done: int, _total: int) -> None:
    pass
