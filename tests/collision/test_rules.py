"""The rules that are chosen at load reach the geometry and the hash."""

import pytest

import quarterstep as qs
from quarterstep.collision.classic import queries
from quarterstep.collision.rules import Family, Rules
from quarterstep.level.area import draft_of


def slab(size=1000, **options):
    level = qs.Level(**options)
    level.add(qs.Mesh.box((size, 100, size)))
    return level


@pytest.mark.parametrize(
    ("size", "options", "chosen", "fitted"),
    [
        (1000, {}, Rules(Family.FREE), Rules(Family.FREE)),
        (1000, {"bounds": 16384}, Rules(Family.FREE), Rules(Family.FREE)),
        (1000, {"rules": "classic"}, Rules(Family.CLASSIC), Rules(Family.CLASSIC, 8192)),
        (20000, {"rules": "classic"}, Rules(Family.CLASSIC), Rules(Family.CLASSIC, 16384)),
        (20000, {"rules": "classic", "bounds": 8192}, Rules(Family.CLASSIC, 8192), Rules(Family.CLASSIC, 8192)),
    ],
)
def test_an_area_has_the_levels_rules_with_bounds_that_hold_it(size, options, chosen, fitted):
    level = slab(size, **options)
    assert draft_of(level).link().rules == chosen
    assert draft_of(level).bake().rules == draft_of(level).bake().geometry.rules == fitted
    assert type(level.rules) is str
    assert level.rules == chosen.family


def test_load_keeps_the_bounds_that_a_free_level_gave_for_classic_rules(tmp_path):
    (file := tmp_path / "wide.py").write_text("import quarterstep as qs\nlevel = qs.Level(bounds=32768)")
    assert draft_of(qs.load(file, rules="classic")).link().rules == Rules(Family.CLASSIC, 32768)


def test_each_choice_of_rules_has_its_own_hash():
    choices = [{}, {"rules": "classic"}, {"rules": "classic", "bounds": 16384}]
    assert len({draft_of(slab(**options)).link().digest for options in choices}) == len(choices)


def test_the_height_limits_are_what_the_queries_give_for_nothing():
    assert Rules(Family.CLASSIC).heights == (queries.NO_FLOOR, queries.NO_CEILING)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rules.named("modern"), "rules"),
        (lambda: Rules.named("classic", 1000), "bounds cannot be 1000"),
        (lambda: Rules(Family.FREE, 8192), "no bounds"),
    ],
)
def test_rules_that_do_not_exist_are_refused(make, message):
    with pytest.raises(qs.QuarterstepError, match=message):
        make()
