"""The portable functions agree with the system's to the last place or the one before, and their own bits are pinned."""

import hashlib
import math
import random
import struct

import pytest

from quarterstep.numeric.portable import arctangent, cosine, cube, hypotenuse, sine, sine_and_cosine

PEERS = [
    (sine, math.sin, 1),
    (cosine, math.cos, 1),
    (arctangent, math.atan2, 2),
    (hypotenuse, math.hypot, 3),
    (cube, lambda value: value**3, 1),
]


def arguments(count, rows):
    draw = random.Random(count)
    return [[(draw.random() - 0.5) * draw.choice((1e-6, 1, 10, 1e4)) for _ in range(count)] for _ in range(rows)]


@pytest.mark.parametrize(("ours", "peer", "count"), PEERS)
def test_it_is_within_one_place_of_the_systems_and_the_same_when_interpreted(ours, peer, count):
    rows = arguments(count, 20_000)
    assert all(abs(ours.call(*row) - peer(*row)) <= math.ulp(peer(*row)) for row in rows)
    assert all(ours.interpret(*row) == ours.call(*row) for row in rows[:200])


def test_zeros_axes_and_what_is_not_finite():
    for y in (0.0, -0.0, 2.0, -2.0):
        for x in (0.0, -0.0, 2.0, -2.0):
            assert repr(arctangent.call(y, x)) == repr(math.atan2(y, x))
    assert repr((sine.call(-0.0), cosine.call(0), sine.call(math.pi))) == "(-0.0, 1.0, 1.2246467991473532e-16)"
    assert (hypotenuse.call(0, 0, 0), hypotenuse.call(2, 3, 6), hypotenuse.call(math.inf, 0, 0)) == (0, 7, math.inf)
    assert all(map(math.isnan, (sine.call(math.inf), cosine.call(math.nan), arctangent.call(math.nan, 1))))
    assert abs(sine.call(1e300)) <= 1


def test_the_sine_and_cosine_together_are_as_each_alone():
    for (angle,) in [*arguments(1, 2000), (0.0,), (-0.0,), (1e300,), (math.inf,), (math.nan,)]:
        assert repr(sine_and_cosine.call(angle)) == repr((sine.call(angle), cosine.call(angle)))


def test_the_bits_are_pinned():
    results = [ours.call(*row) for ours, _, count in PEERS for row in arguments(count, 2000)]
    assert hashlib.sha256(struct.pack(f"<{len(results)}d", *results)).hexdigest()[:16] == "ea668380ca2fc1f6"
