"""Figures as text, the same at a terminal and on the web."""

from gv_stream.pairs.intervals import Interval


def signed(statistic: float | None) -> str:
    return "-" if statistic is None else f"{statistic:+.4f}"


def percent(share: float | None) -> str:
    """Rounded down, so that only the whole is 100%."""
    return "-" if share is None else f"{int(share * 1000) / 10:g}%"


def bounds(interval: Interval | None) -> str:
    return f"[{interval[0]:+.3f}, {interval[1]:+.3f}]" if interval else "-"
