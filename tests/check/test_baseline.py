"""The index of a baseline gives the answers of a full search, and asks few errors for them."""

import random

from quarterstep.check.baseline import Known, _Index


def some_errors(chance, count):
    for _ in range(count):
        low = tuple(chance.uniform(-150, 150) for _ in range(3))
        high = tuple(at + chance.choice([10, 40, 300]) for at in low)
        yield Known(chance.choice("ab"), 1, low, high, frozenset(chance.sample("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 2)))


def test_the_index_agrees_with_a_full_search():
    chance = random.Random(0)
    baseline, errors = list(some_errors(chance, 300)), list(some_errors(chance, 400))
    expected = [any(known.covers(error) for known in baseline) for error in errors]
    assert list(map(_Index(baseline).covers, errors)) == expected
    assert 40 < sum(expected) < 360


def test_matching_is_linear_even_when_all_errors_share_a_floor(monkeypatch):
    baseline = [Known("a", 1, (200 * n, 0, 0), (200 * n + 99, 9, 99), frozenset({"floor", str(n)})) for n in range(999)]
    asked, covers = [], Known.covers
    monkeypatch.setattr(Known, "covers", lambda known, error: asked.append(known) or covers(known, error))
    assert all(map(_Index(baseline).covers, baseline))
    assert len(asked) == len(baseline)
