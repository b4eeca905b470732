import zipfile

import pytest

from gv_stream.feeds.vendors import FORMATS, files
from gv_stream.records.problems import InputError
from tests.feeds import made_up
from tests.feeds.made_up import OPTA_ENDS, imported


def refusal(vendor, folder):
    with pytest.raises(InputError) as caught:
        imported(vendor, folder)
    assert not list(folder.glob("*records.jsonl*"))
    return str(caught.value)


@pytest.mark.parametrize("vendor", FORMATS)
def test_a_folder_of_something_else_is_told_what_it_should_hold(tmp_path, vendor):
    (tmp_path / "other.json").write_text("[1]")
    (tmp_path / "other.xml").write_text("<other/>")
    assert "Mend: name a folder that holds" in refusal(vendor, tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'[{"id": "a", "per', "truncated"),
        (b'[{"id": "\xff"}]', "is not as the format has it"),
        (b'{"events": []}', "Expected `array`"),
        (b'[{"extra": ' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=["cut short", "not UTF-8", "another shape", "bottomless"],
)
def test_broken_json_is_refused_with_its_place(tmp_path, text, cause):
    made_up.write_statsbomb(tmp_path, [])
    (tmp_path / "events/7.json").write_bytes(text)
    said = refusal("statsbomb", tmp_path)
    assert "7.json" in said and cause in said


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    made_up.write_statsbomb(tmp_path, [])
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1_000)
    assert "over the limit of 1,000" in refusal("statsbomb", tmp_path)


def test_a_zip_that_unpacks_out_of_all_proportion_is_refused(tmp_path):
    made_up.write_statsbomb(tmp_path, [])
    (tmp_path / "events/7.json").unlink()
    with zipfile.ZipFile(tmp_path / "more.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("events/7.json", " " * 5_000_000)
    assert "more than 200 times its size" in refusal("statsbomb", tmp_path)


def test_a_broken_zip_is_reported_beside_the_matches_that_were_read(tmp_path):
    (tmp_path / "half.zip").write_bytes(b"PK")
    got = made_up.statsbomb(tmp_path)
    assert got.report.matches == 1
    assert "half.zip: cannot be unpacked" in got.said


def test_xml_that_declares_entities_is_refused(tmp_path):
    made_up.write_opta(tmp_path, OPTA_ENDS)
    log = tmp_path / "log.xml"
    log.write_text('<!DOCTYPE Games [<!ENTITY word "text">]>' + log.read_text())
    assert "has a DOCTYPE" in refusal("opta", tmp_path)


def test_a_bad_attribute_is_named_with_its_file_and_line(tmp_path):
    made_up.write_opta(tmp_path, [made_up.opta_event(1, 1, "late", 0, 102)])
    said = refusal("opta", tmp_path)
    assert "log.xml:1" in said and "$.min" in said


def test_events_without_their_match_sheet_name_what_is_missing(tmp_path):
    made_up.write_opta(tmp_path, OPTA_ENDS)
    (tmp_path / "sheet.xml").unlink()
    assert "match 7: there is no F7 file" in refusal("opta", tmp_path)


def test_two_files_that_differ_under_one_stamp_are_not_chosen_between(tmp_path):
    made_up.write_opta(tmp_path, OPTA_ENDS)
    made_up.write_f24(tmp_path / "copy.xml", OPTA_ENDS[:2])
    assert "neither says that it is the later" in refusal("opta", tmp_path)


def test_an_action_at_an_impossible_time_is_left_out_and_reported(tmp_path):
    got = made_up.statsbomb(tmp_path, made_up.statsbomb_event("Pass", 1, 3670, 0, 102, location=[1, 1]))
    assert got.report.actions == 0
    assert "impossible time are left out: 1" in got.said
