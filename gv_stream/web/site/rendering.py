"""The templates, and what they may call. Everything that they print is escaped."""

from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gv_stream.boards import wording
from gv_stream.boards.figures import bounds, percent, signed
from gv_stream.web.site import plots

# No inline script or style, and nothing from another host. An export has no headers, so pages state it too.
CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'"
)
ASSETS = {f"assets/{file.name}": file for file in (files(__package__) / "assets").iterdir()}


def _exact(statistic: float | None) -> str:
    return "undefined" if statistic is None else f"{statistic:+.9f}"


def _moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(wording=wording, plots=plots, content_policy=CONTENT_POLICY)
_TEMPLATES.filters.update(
    signed=signed,
    percent=percent,
    bounds=bounds,
    exact=_exact,
    moment=_moment,
    number="{:,}".format,
    seconds="{} s".format,
)


def render(template: str, **context: Any) -> bytes:
    return _TEMPLATES.get_template(f"{template}.html").render(context).encode()
