"""Where everything is, from the site's root. A server and an export use the same paths."""

import hashlib
import re
from functools import lru_cache
from typing import NamedTuple

FRONT, BOARD = "index.html", "board.json"


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Safe in a URL and on any file system. The digest keeps apart names that look alike."""
    words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:32].strip("-")
    return f"{words or 'x'}-{hashlib.sha256(name.encode()).hexdigest()[:10]}"


def way_up(path: str) -> str:
    """Links are relative, so that the site works in any folder of any host."""
    return "../" * path.count("/")


class SeasonPaths(NamedTuple):
    season: str

    def file(self, name: str) -> str:
        return f"seasons/{slug(self.season)}/{name}"

    def participant(self, name: str) -> str:
        return self.file(f"participants/{slug(name)}.html")

    def head_to_head(self, *names: str) -> str:
        """Of one participant against its nearest rivals, or of two."""
        return self.file(f"head-to-head/{'/'.join(map(slug, names))}.html")

    def week(self, label: str, suffix: str = "html") -> str:
        return self.file(f"weeks/{label}.{suffix}")
