"""The envelope of saved files: versions, migrations, and the places of damaged values."""

import json
import math

import pytest
from msgspec import Struct

from quarterstep import QuarterstepError
from quarterstep.envelope import RULES_VERSION, DamagedFileError, FileKind, convert


class Score(Struct):
    points: list[float]


FIRST = FileKind("score")
THIRD = FileKind(
    "score",
    version=3,
    migrations={1: lambda old: {"point": old["tens"] * 10}, 2: lambda old: {"points": [old["point"]]}},
)


def points(path):
    return THIRD.load(path, lambda document: convert(document.content, Score).points)


def test_migrations_run_in_order_from_the_version_of_the_file(tmp_path):
    FIRST.save(tmp_path / "1", {"tens": 4})
    FileKind("score", version=2).save(tmp_path / "2", {"point": 7})
    THIRD.save(tmp_path / "3", {"points": [1, 2]})
    assert [points(tmp_path / name) for name in "123"] == [[40], [7], [1, 2]]


def test_a_decoder_is_told_of_a_version_that_has_no_migration(tmp_path):
    FIRST.save(tmp_path / "old", {"tens": 4})
    assert FileKind("score", version=2).load(tmp_path / "old", tuple) == ({"tens": 4}, 1, RULES_VERSION)


def test_numbers_that_are_not_finite_survive(tmp_path):
    THIRD.save(tmp_path / "odd", {"points": [math.nan, -math.inf, -0.0]})
    assert repr(points(tmp_path / "odd")) == "[nan, -inf, -0.0]"


HEAD = {"format": "quarterstep score", "version": 3}


@pytest.mark.parametrize(
    ("text", "words", "damaged"),
    [
        (json.dumps(HEAD | {"points": [1, "two"]}), "`$.points[1]`", True),
        (json.dumps(HEAD), "missing required field `points`", True),
        (json.dumps(HEAD | {"version": 1}), "'tens' is missing", True),
        (json.dumps(HEAD | {"version": "3"}), "version must be a whole number", True),
        ('{\n"format":\n', "bad.json:3: this score file is cut short", True),
        ("[" * 100_000, "damaged", True),
        (json.dumps(HEAD | {"version": 4}), "format version 4, and this release reads up to 3", False),
        (json.dumps(HEAD | {"format": "quarterstep save"}), "not a Quarterstep score", False),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_used_says_where_and_why(tmp_path, text, words, damaged):
    (path := tmp_path / "bad.json").write_text(text)
    with pytest.raises(QuarterstepError) as caught:
        points(path)
    assert words in str(caught.value)
    assert caught.value.where.path == str(path)
    assert isinstance(caught.value, DamagedFileError) == damaged
