"""A table of ratings, saved in the ways that people and spreadsheets save one."""

import gzip
import zipfile

import pandas as pd
import polars as pl
import pytest

from gv_stream.feeds.id_maps import read_id_map
from gv_stream.feeds.rating_tables import read_ratings
from gv_stream.feeds.record_files import read_entries
from gv_stream.feeds.tables import Dialect
from gv_stream.records.problems import InputError

HEADER = "match_id,player_id,rating\n"
PLAIN = HEADER + "1,9206,6.1\n1,007,-0.25\n2,9206,1200\n"
RATED = {"1": {"9206": 6.1, "007": -0.25}, "2": {"9206": 1200}}
CELLS = [["Match ID", "Player ID", "Rating"], [1, 9206, 6.1], [1, "007", -0.25], [2, 9206, 1200]]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="r.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def rated(source, dialect=None):
    return {record.match_id: record.ratings for _, record in read_ratings(source, "p", dialect)}


def refusal(source, dialect=None):
    with pytest.raises(InputError) as error:
        read_ratings(source, "p", dialect)
    return str(error.value)


def write_workbook(path, **sheets):
    """The least that is an xlsx file."""
    space = "http://schemas.openxmlformats.org"
    links = f"{space}/officeDocument/2006/relationships"

    def cell(place, value):
        text = isinstance(value, str)
        return (
            f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
            if text
            else f'<c r="{place}"><v>{value}</v></c>'
        )

    def relations(*targets):
        listed = (
            f'<Relationship Id="{name}" Type="{links}/{kind}" Target="{to}"/>' for name, kind, to in targets
        )
        return f'<Relationships xmlns="{space}/package/2006/relationships">{"".join(listed)}</Relationships>'

    with zipfile.ZipFile(path, "w") as book:
        listed = "".join(
            f'<sheet name="{name}" sheetId="{n + 1}" r:id="{name}"/>' for n, name in enumerate(sheets)
        )
        book.writestr("_rels/.rels", relations(("book", "officeDocument", "xl/workbook.xml")))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{links}"><sheets>{listed}</sheets></workbook>')
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            relations(*((s, "worksheet", f"worksheets/{s}.xml") for s in sheets)),
        )
        for name, rows in sheets.items():
            data = "".join(
                f'<row r="{n}">{"".join(cell(f"{c}{n}", v) for c, v in zip("ABC", row, strict=False))}</row>'
                for n, row in enumerate(rows, start=1)
            )
            book.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
    return path


SPELLINGS = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": PLAIN.replace("6.1", '"6,1"').replace("-0.25", '"-0,25"'),
    "tabs": PLAIN.replace(",", "\t"),
    "pipes": PLAIN.replace(",", "|"),
    "byte-order mark": "\ufeff" + PLAIN,
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.rstrip(),
    "header case and spaces": PLAIN.replace(HEADER, " Match ID ,PLAYER-ID,Rating\n"),
    "padded cells": PLAIN.replace(",", " , "),
    "empty rows": PLAIN.replace("\n", "\n\n,,\n"),
    "title": 'Our ratings, "final"\n\n' + PLAIN,
    "separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "ids with decimals": PLAIN.replace("9206", "9206.0").replace("\n2,", "\n2.0,"),
    "thousands": PLAIN.replace("1200", '"1,200.0"'),
    "thousands with no decimals": PLAIN.replace("1200", '"1,200"'),
    "thousands by a point": PLAIN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "true minus sign": PLAIN.replace("-", "\u2212"),
    "brackets for minus": PLAIN.replace("-0.25", "(0.25)"),
    "trailing minus": PLAIN.replace(",", ";").replace("-0.25", "0.25-").replace(".", ","),
    "full-width digits": PLAIN.replace("6.1", "\uff16\uff0e\uff11"),
    "thousands by a fixed space": PLAIN.replace("1200", "1\u202f200"),
    "exponent": PLAIN.replace("-0.25", "-2.5E-01"),
    "other columns": 'rating,note,player_id,match_id\n6.1,"a,\nb",9206,1\n-.25,,007,1\n1200,,9206,2\n',
    "exact repeat": PLAIN + "1,9206,6.10\n",
    "gzip": gzip.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_text_file_reads_alike(saved, spelling):
    assert rated(saved(SPELLINGS[spelling])) == RATED


def test_a_workbook_is_read_from_the_sheet_that_holds_the_table(tmp_path):
    book = write_workbook(tmp_path / "r.xlsx", notes=[["read me"]], ratings=[["Title"], [], *CELLS])
    assert rated(book) == RATED
    assert "r.xlsx, row 7: rating 'n/a'" in refusal(
        write_workbook(book, a=[["Title"], [], *CELLS, [3, 1, "n/a"]])
    )
    assert "each hold such a table" in refusal(write_workbook(book, a=CELLS, b=CELLS))


def test_frames_and_parquet_read_alike(saved, tmp_path):
    frame = pl.read_csv(saved(PLAIN), schema_overrides={"player_id": pl.String})
    frame.write_parquet(tmp_path / "r[1].parquet")
    pandas = frame.to_pandas()
    for source in (
        tmp_path / "r[1].parquet",
        frame.lazy(),
        frame.cast({"match_id": pl.Float64, "player_id": pl.Categorical, "rating": pl.Float32}),
        pandas.astype({"match_id": "Int64", "player_id": "category", "rating": "float32"}),
        pandas.set_index(["match_id", "player_id"]),
        pd.DataFrame(CELLS[1:], columns=CELLS[0]),
    ):
        assert rated(source) == RATED


def test_columns_can_be_named_and_ids_mapped(saved):
    ids = read_id_map(saved("kind;own_id;arena_id\nPlayer;Son;9206\nplayer;Bond;007\n", "ids.csv"))
    theirs = "game,player_id,Score\n1,Son,6.1\n1,Bond,-0.25\n2,Son,1200\n"
    dialect = Dialect({"match_id": "game", "rating": "score"}, ids)
    assert rated(saved(theirs), dialect) == RATED
    assert "r.csv:5: player_id 'Kane' is not in the map" in refusal(saved(theirs + "2,Kane,1\n"), dialect)
    with pytest.raises(InputError, match="own_id 'Son' has two arena ids"):
        read_id_map(saved("kind,own_id,arena_id\nplayer,Son,1\nplayer,Son,2\n"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "no column is headed match_id"),
        (HEADER, "has a header and no rows"),
        ("match_id,player_id,score\n1,2,3\n", "--column rating=NAME"),
        ("match_id,player_id,rating,Rating\n1,2,3,4\n", "two columns are headed rating"),
        (HEADER + "1,2,6,1\n", "r.csv:2: '1' is past the last column"),
        (HEADER + "1,2,3\n\n1,3,NaN\n", "r.csv:4: rating 'NaN' is not a number"),
        (HEADER + "1,2,\n", "r.csv:2: rating is empty"),
        (HEADER + "1,,2\n", "r.csv:2: player_id is empty"),
        (HEADER + "1,2,10001\n", "rating '10001' is out of range"),
        (HEADER + "1,2,3\n1,2,4\n", "player '2' has different ratings"),
        (HEADER + "1,1.23E+11,3\n", "was rounded by a spreadsheet"),
        (HEADER + "1," + "9" * 129 + ",3\n", "is too long"),
        (HEADER + '1,2,"6,1"\n1,3,6.2\n', "a decimal comma here and a decimal point at"),
        (HEADER.replace(",", ";") + "1;2;1.234\n1;3;900\n", "a decimal mark or a thousands separator"),
        (HEADER + "".join(f"1,{player},1\n" for player in range(501)), "over the limit of 500"),
        ((HEADER + "1,Müller,3\n").encode("latin-1"), "is not UTF-8"),
        (PLAIN.encode("utf-16"), "is not UTF-8 text"),
        (gzip.compress(PLAIN.encode())[:-9], "damaged or cut short"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(saved, content, said):
    assert said in refusal(saved(content))


def test_what_unpacks_past_the_limit_is_refused(saved, tmp_path):
    small = Dialect(max_bytes=50)
    assert "unpacks to over" in refusal(saved(gzip.compress(PLAIN.encode())), small)
    assert "unpacks to over" in refusal(write_workbook(tmp_path / "r.xlsx", a=CELLS), small)


def test_what_is_no_table_is_refused(tmp_path):
    assert "cannot be read" in refusal(tmp_path / "absent.csv")
    assert "give a path, or a pandas or polars frame" in refusal({"1": {"2": 3}})


def test_records_saved_as_a_json_array_get_one_message(saved):
    problems = []
    assert not list(read_entries(saved('[\n  {\n    "type": "fixture"\n  }\n]\n'), problems))
    assert [problem.cause for problem in problems] == ["this is a JSON array, not JSON Lines"]
