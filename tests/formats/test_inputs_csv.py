"""Tables of inputs, as spreadsheets save them."""

import pytest

from quarterstep import QuarterstepError
from quarterstep.formats.inputs_csv import read_inputs

GOOD = "stick_x,stick_y,a,b,z\n-12,80,1,0,0\n0,5,0,1,1\n"


def read(tmp_path, content):
    (tmp_path / "inputs.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_inputs(tmp_path / "inputs.csv").rows


@pytest.mark.parametrize(
    "content",
    [
        GOOD,
        GOOD.replace("\n", "\r\n").encode("utf-8-sig"),
        GOOD.replace(",", "\t").encode("utf-16"),
        GOOD.replace(",", ";").replace("80", "80,00").upper(),
        GOOD.replace(",", " , ").replace("stick_", "Stick "),
        "sep=;\nMy run;;\n\n" + GOOD.replace(",", ";") + ";;;;\n\n",
        '"stick_x","stick_y","a","b","z",\n"\u221212","+80","TRUE","","FALSE",\n0.0,5,0,1,1,\n',
        "frame,z,b,a,note,stick_y,stick_x\n0,0,0,0,start,0,0\n1,0,0,1,é,80,-12\n2,1,1,0,,5,0".encode("cp1252"),
        "frame,stick_x,stick_y,a,b,z\n0.0e+00,0,0,0,0,0\n1e0,-1.200e+01,8E1,1,0,0\n2e0,0,5,0,1,1",
    ],
)
def test_forms_of_one_table(tmp_path, content):
    assert read(tmp_path, content) == [(-12, 80, 1), (0, 5, 6)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column named stick_x"),
        (GOOD.replace(",z", ",c"), ":1: there is no column named z"),
        (GOOD.replace(",z", ",z,a"), ":1: two columns"),
        (GOOD.replace("80", "0.5"), ":2: stick_y is '0.5'"),
        (GOOD.replace("80", "5e-1"), ":2: stick_y is '5e-1'"),
        (GOOD.replace("80", "300"), ":2: stick_y is '300'"),
        (GOOD.replace("80", "nan"), ":2: stick_y is 'nan'"),
        (GOOD.replace("1,1", "1,2"), ":3: z is '2'"),
        (GOOD[:-5], ":3: this row has 3 cells"),
    ],
)
def test_faults(tmp_path, content, message):
    with pytest.raises(QuarterstepError, match=message):
        read(tmp_path, content)


NOTED = "note,stick_x,stick_y,a,b,z\n"


def test_a_hash_in_an_ignored_cell_does_not_make_a_comment(tmp_path, caplog):
    comments = "# a comment\n# saved by a spreadsheet,,,,,\n# run, jump, kick, dive, roll, stop\n"
    assert read(tmp_path, f"{NOTED}#1 jump,-12,80,1,0,0\n{comments}#N/A,0,5,0,1,1\n") == [(-12, 80, 1), (0, 5, 6)]
    assert not caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "stick_x,stick_y,a,b,z\n#0,80,0,0,0\n0,5,0,1,1",
        "stick_x,stick_y,a,b,z\n#REF!,80,0,0,0\n0,5,0,1,1",
        "frame,stick_x,stick_y,a,b,z\n#1,0,80,0,0,0\n2,0,5,0,1,1",
        NOTED + "#1,0,#N/A,0,0,0\n,0,5,0,1,1",
    ],
)
def test_a_row_that_is_commented_out_is_told_of(tmp_path, caplog, content):
    assert read(tmp_path, content) == [(0, 5, 6)]
    assert "inputs.csv:2: this row has inputs but starts with #" in caplog.text


def test_a_table_keeps_to_the_limit_of_a_replay(tmp_path, monkeypatch):
    monkeypatch.setattr("quarterstep.formats.inputs_csv.MAX_TICKS", 1)
    with pytest.raises(QuarterstepError, match="longer than 1 ticks"):
        read(tmp_path, GOOD)
