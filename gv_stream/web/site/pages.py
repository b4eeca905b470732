"""Every file of one edition of the site, by path, and how to make it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from gv_stream.records.problems import Unavailable
from gv_stream.web.site.downloads import board_csv
from gv_stream.web.site.edition import Edition, FrozenWeek, SeasonView
from gv_stream.web.site.lookups import Described, Lookups, described, exceptions_of
from gv_stream.web.site.paths import BOARD, FRONT, SeasonPaths, slug, way_up
from gv_stream.web.site.plots import Point, Series
from gv_stream.web.site.rendering import ASSETS, render
from gv_stream.web.site.standings import rivals_of

RIVALS = 8  # on a participant's page of head-to-heads; each costs an interval
Maker = Callable[[], bytes]


class Pages:
    """With no server behind it, a site has no updates, no sign-in and only the nearest head-to-heads."""

    def __init__(self, edition: Edition, lookups: Lookups, *, served: bool) -> None:
        self.edition, self._lookups, self._served = edition, lookups, served
        self.files: dict[str, Maker] = {path: file.read_bytes for path, file in ASSETS.items()}
        self.files[FRONT] = partial(self._page, "board" if edition.front else "empty", edition.front, FRONT)
        self.files[BOARD] = lambda: edition.latest.model_dump_json().encode()
        for season in edition.seasons.values():
            self.files.update(self._files_of(season))

    def find(self, path: str) -> Maker | None:
        """Pairs are too many to list, so they are found here."""
        if path in self.files:
            return self.files[path]
        for season in self.edition.seasons.values():
            names = {slug(name): name for name in season.raters}
            pair = [names[part] for part in path.removesuffix(".html").split("/")[3:] if part in names]
            if len(pair) == len(set(pair)) == 2 and path == season.paths.head_to_head(*pair):
                return partial(self._head_to_head, season, pair[0], pair[1:], path)
        return None

    def notice(self, path: str, title: str, words: str) -> bytes:
        """A page that stands in for one that cannot be given."""
        return self._page("notice", self.edition.front, path, title=title, words=words)

    def _files_of(self, season: SeasonView) -> Iterator[tuple[str, Maker]]:
        paths = season.paths
        pages: dict[str, Callable[[str], bytes]] = {
            paths.file(FRONT): partial(self._page, "board", season),
            paths.file("weeks.html"): partial(self._page, "weeks", season),
            paths.file("elements.html"): partial(self._elements, season),
            paths.file("head-to-head.html"): partial(self._nearest, season, next(iter(season.raters), None)),
        }
        if self._served:
            pages[paths.file("sign-in.html")] = partial(self._page, "sign_in", season)
        for name in season.participants:
            pages[paths.participant(name)] = partial(self._participant, season, name)
        for name in season.raters:
            pages[paths.head_to_head(name)] = partial(self._nearest, season, name)
        for number, week in enumerate(season.weeks):
            pages[paths.week(week.label)] = partial(self._week, season, number)
            yield paths.week(week.label, "json"), partial(bytes, week.snapshot.content)
            if week.matches is not None:
                yield paths.week(week.label, "csv"), partial(_week_csv, week)
        yield from ((path, partial(page, path)) for path, page in pages.items())
        yield paths.file(BOARD), lambda: season.live.model_dump_json().encode()
        yield paths.file("board.csv"), partial(board_csv, season.live)

    def _page(self, template: str, season: SeasonView | None, path: str, **context: Any) -> bytes:
        root, paths = way_up(path), season.paths if season else SeasonPaths("")
        shared = {"edition": self.edition, "season": season, "paths": paths, "served": self._served}
        return render(template, root=root, **shared, **context)

    def _participant(self, season: SeasonView, name: str, path: str) -> bytes:
        rows = {
            board: next((row for row in getattr(season.live, board) if row.participant == name), None)
            for board in season.standings
        }
        histories = {board: season.history(name, board) for board in rows}
        series = {
            board: Series([Point(w.label, s.skill, s.interval, s.verdict) for w, s in weeks if s.interval])
            for board, weeks in histories.items()
        }
        excused = []
        if any(row and row.exception for row in rows.values()) and not self.edition.trouble:
            with suppress(Unavailable):  # the page still says that there is one
                excused = self._lookups.ask(partial(exceptions_of, name, season.name))
        return self._page(
            "participant",
            season,
            path,
            name=name,
            rows=rows,
            histories=histories,
            series=series,
            excused=excused,
        )

    def _elements(self, season: SeasonView, path: str) -> bytes:
        maps = []
        for found in season.live.disagreement:
            furthest = [Described(element, element.match_id, element.player_id) for element in found.furthest]
            if not self.edition.trouble:
                with suppress(Unavailable):
                    furthest = self._lookups.ask(partial(described, found.furthest))
            maps.append((found, furthest))
        return self._page("elements", season, path, maps=maps)

    def _nearest(self, season: SeasonView, name: str | None, path: str) -> bytes:
        others = [other for other in season.raters if other != name]
        place = season.raters.index(name) if name else 0
        # Those on either side of it, and more on one side where it is near an end.
        first = max(0, min(place - RIVALS // 2, len(others) - RIVALS))
        return self._head_to_head(season, name, others[first : first + RIVALS], path)

    def _head_to_head(self, season: SeasonView, name: str | None, rivals: list[str], path: str) -> bytes:
        if rivals and self.edition.trouble:
            raise Unavailable(self.edition.trouble)  # at once, and not after the log's own timeout
        duels = [self._lookups.head_to_head(season.name, name, rival) for rival in rivals] if name else []
        others = [other for other in season.raters if other != name and other not in rivals]
        return self._page(
            "head_to_head", season, path, name=name, duels=duels, standings=rivals_of(duels), others=others
        )

    def _week(self, season: SeasonView, number: int, path: str) -> bytes:
        week = season.weeks[number]
        board = None if week.matches is None else week.snapshot.board
        return self._page(
            "week",
            season,
            path,
            week=week,
            board=board,
            standings=week.standings,
            before=season.weeks[number - 1] if number else None,
            after=next(iter(season.weeks[number + 1 :]), None),
        )


def _week_csv(week: FrozenWeek) -> bytes:
    return board_csv(week.snapshot.board)
