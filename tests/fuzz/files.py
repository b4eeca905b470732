"""Targets that read what a user hands over. Each damages good input, and gives it to the real parser."""

import gzip
import io
import json
import zipfile
from functools import cache

import polars as pl

from gv_stream.arena.cross_checks import check_batch
from gv_stream.arena.intake import default_deadlines
from gv_stream.client.receipt_files import checked_receipts
from gv_stream.feeds.delivery_tables import dialect_of, matches_in, validate_cells
from gv_stream.feeds.element_tables import read_actions, read_elements
from gv_stream.feeds.rating_tables import read_ratings
from gv_stream.feeds.record_files import read_entries, read_ledger
from gv_stream.feeds.vendors.importer import import_folder
from gv_stream.football.ledger import Ledger
from gv_stream.records.parse import dump_record
from gv_stream.records.problems import InputError
from gv_stream.records.receipts import Receipt
from gv_stream.records.signing import Signer
from gv_stream.records.times import NEVER, Week
from tests.faults.seasons import tiny_season
from tests.feeds import made_up
from tests.fuzz.mutations import damaged, odd_text

_SIGNER = Signer.from_secret("gv1_" + "A" * 43)
_TEAMS = {"1": ("10", "20"), "2": ("20", "30")}
_RATINGS = b"match_id,player_id,rating\n1,7,6.5\n1,8,7\n2,7,-1e2\n"
_ELEMENTS = (
    b"match_id,team_id,player_id,period,minute,second,element_type,situation,value,zone,action\n"
    b"1,20,7,1,3,2.5,action,h3/shot/-1,0.25,h3,shot\n"
    b"1,10,,2,46,0,duel,*/duel/*,-3,a1,duel\n"
    b"2,30,9,2,91,59,action,a1/pass/+2,1e-9,a1,pass\n"
)


def records(chance, folder):
    """As far as `gv load` takes them before it writes."""
    lines = [dump_record(record) for record in chance.sample(tiny_season(1, 3, elements=True), 6)]
    (path := folder / "records.jsonl").write_bytes(damaged(b"\n".join(lines), chance))
    placed = list(read_entries(path, problems := []))
    problems += check_batch(placed, Ledger(), NEVER).problems
    list(default_deadlines([entry.record for _, entry in placed], Ledger(), 96))
    if problems:
        raise InputError(problems)


def week_labels(chance, _folder):
    label = chance.choice([f"{chance.randint(1790, 2210)}-W{chance.randint(0, 54)}", odd_text(chance)])
    week = Week.parse(
        _text(damaged(label.encode(errors="replace"), chance)) if chance.random() < 0.3 else label
    )
    assert Week.parse(week.label) == week


def secrets(chance, _folder):
    secret = _text(damaged(_SIGNER.secret.encode(), chance))
    signer = Signer.from_secret(secret)
    assert Signer.from_secret(signer.secret).public_key == signer.public_key


def receipts(chance, folder):
    texts = "id", "participant", "match_id", "digest", "sealed", "position", "received_at", "due_at"
    issued = Receipt.issue(_SIGNER, type="ratings", verdict="late", **{name: name for name in texts})
    document = chance.choice([issued.model_dump(), {"receipts": [issued.model_dump()]}])
    (path := folder / "receipts.json").write_bytes(damaged(json.dumps(document).encode(), chance))
    for receipt in checked_receipts(path, [_SIGNER.public_key]):
        remarks = {"warnings", "signature"}  # base64 has more than one spelling
        assert receipt.model_dump(exclude=remarks) == issued.model_dump(exclude=remarks)


def rating_tables(chance, folder):
    path = _table(_RATINGS, chance, folder)
    dialect = dialect_of(None, None)
    matches_in(path, dialect)
    for _, record in read_ratings(path, "provider", dialect):
        dump_record(record)


def element_tables(chance, folder):
    path, use = _table(_ELEMENTS, chance, folder), chance.randrange(4)
    if use == 0:
        validate_cells(path, None, dialect_of(None, None))
    else:
        for _, record in read_actions(path, _TEAMS) if use == 1 else read_elements(path, "provider", _TEAMS):
            dump_record(record)


def importer(vendor):
    def target(chance, folder):
        files = dict(_vendor_files(vendor, folder.parent))
        name = chance.choices(list(files), [len(content) ** 0.5 for content in files.values()])[0]
        if chance.random() < 0.05:
            files = {"all.zip": damaged(_zipped(files), chance)}
        else:
            files[name] = damaged(files[name], chance)
        for name, content in files.items():
            (folder / "feed" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "feed" / name).write_bytes(content)
        list(import_folder(vendor, folder / "feed", out := folder / "records.jsonl").lines())
        try:
            read_ledger([out]).settle()
        except InputError as error:
            raise AssertionError(f"the importer wrote what cannot be read: {error}") from None

    return target


def _text(content):
    """As an argument or a variable reaches Python."""
    return content.decode(errors="surrogateescape")


def _table(good, chance, folder):
    form = chance.choice(["csv"] * 5 + ["csv.gz", "parquet", "typed parquet"])
    if form == "csv":
        content = damaged(good, chance)
    elif form == "csv.gz":
        content = damaged(gzip.compress(good, mtime=0), chance)
    else:
        frame = pl.read_csv(good)
        if form == "typed parquet":
            column = pl.col(chance.choice(frame.columns))
            kinds = pl.Float32, pl.Boolean, pl.Binary, pl.Date, pl.Categorical, pl.Decimal(20, 3), pl.UInt64
            numbers = column.rank("dense")
            odd = [
                numbers.cast(kind, strict=False) for kind in kinds if kind not in (pl.Binary, pl.Categorical)
            ]
            odd += [column.cast(pl.String).cast(kind) for kind in (pl.Binary, pl.Categorical)]
            frame = frame.with_columns(chance.choice([*odd, pl.concat_list(column), pl.struct(column)]))
        frame.write_parquet(written := io.BytesIO())
        content = damaged(written.getvalue(), chance) if form == "parquet" else written.getvalue()
    (path := folder / f"table.{form.split()[-1]}").write_bytes(content)
    return path


def _zipped(files):
    with zipfile.ZipFile(written := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return written.getvalue()


@cache
def _vendor_files(vendor, scratch):
    """A match with a pass, a goal, a substitution and a red card."""
    (folder := scratch / vendor).mkdir()
    _WRITERS[vendor](folder)
    paths = sorted(path for path in folder.rglob("*.*") if "records" not in path.name)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def _wyscout(folder):
    event = made_up.wyscout_event
    events = (
        event("1H", 10.5, 102),
        event("1H", 60, 109, (10, 100), [101]),
        event("2H", 900, 203, (2, 20), [1701]),
    )
    made_up.wyscout(folder, *events, score=(1, 0), swaps=[(60, 105, 112)], reds={203: 60})


def _statsbomb(folder):
    event = made_up.statsbomb_event
    events = [
        event("Pass", 1, 1, 0, 102, location=[1, 1], **{"pass": {"cross": True, "type": {"name": "Corner"}}}),
        event("Shot", 1, 9, 0, 109, location=[110, 40], shot={"outcome": {"name": "Goal"}}),
        event("Substitution", 2, 60, 0, 105, substitution={"replacement": {"id": 112}}),
        event("Foul Committed", 2, 70, 0, 203, foul_committed={"card": {"name": "Red Card"}}),
    ]
    made_up.write_statsbomb(folder, events, score=(1, 0))


def _opta_events():
    event = made_up.opta_event
    change = event(18, 2, 60, 0, 105, {55: "2"}, 1), event(19, 2, 60, 0, 112, {55: "1"}, 2)
    goal, card = (
        event(16, 1, 9, 0, 109, {374: "2020-08-01 15:09:00.000"}),
        event(17, 2, 70, 0, 203, {33: None}),
    )
    return [
        event(32, 1, 0, 0, 100),
        event(1, 1, 1, 0, 102, {2: None}),
        goal,
        *change,
        card,
        *made_up.OPTA_ENDS,
    ]


def _sportec(folder):
    event, node = made_up.sportec_event, made_up.node
    made_up.sportec(
        folder,
        event(1, node("Play", node("Pass"), Team=1, Player=102), at=(50, 30)),
        event(9, node("ShotAtGoal", node("SuccessfulShot"), Team=1, Player=109), at=(100, 30)),
        event(77, node("Substitution", Team=1, PlayerOut=105, PlayerIn=112)),
        event(87, node("Caution", Team=2, Player=203, CardColor="red")),
        result="1:0",
        FinalResult="1:0",
    )


_WRITERS = {
    "wyscout": _wyscout,
    "statsbomb": _statsbomb,
    "opta": lambda folder: made_up.write_opta(folder, _opta_events(), score=(1, 0)),
    "statsperform": lambda folder: made_up.write_statsperform(folder, _opta_events(), score=(1, 0)),
    "sportec": _sportec,
}
