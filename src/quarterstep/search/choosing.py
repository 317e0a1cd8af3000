"""The choice of the places that a foray sets out from, and of the paths that its scouts may follow."""

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.search import cells
from quarterstep.search.archive import Archive
from quarterstep.search.chart import PATH_POINTS
from quarterstep.search.guide import Guide

_APPEAL = np.array([1, 1, 1, 1, 0.3, 0.1, 1])  # Of exploring from a place, by its manner.
_ANY_STAGE = 5  # One foray in so many looks for new ground, in whatever stage.
_RANK_SHARE = 5  # How many times as much effort the stages of one merit get as those of the next below.
_MOST_RANKS = 20  # Lower ones would never have their turn.

# How much further from the goal a place seems, in units:
_TRY_COST, _REGION_TRY_COST = 200, 40  # for each try from it, and from near it;
_GUIDED_TRY_COST, _GUIDED_REGION_TRY_COST = 100, 20  # the same, when there is a guide;
_TICK_COST, _GUIDED_TICK_COST = 5, 10  # for each tick that it took to get to;
_FALLING_COST = 400  # for being in the air, where there is little to choose;
_SCORE_COST = 6000  # and for having the worst of the user's scores rather than the best.


def choose(archive: Archive, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    """Some places that seem nearest to the goal, and some from where little has been tried."""
    if archive.guide:
        return _along(archive, archive.guide, count, random)
    if len(archive.stages) > 1 and random.integers(_ANY_STAGE) == 0:
        return _novel(archive.places, count, random), _no_paths(count)
    number = _neediest_stage(archive.stages)
    archive.stages["effort"][number] += 1
    return _in_stage(archive, number, count, random)


def _neediest_stage(stages: Array) -> int:
    """Effort is shared out first between merits, and then between the stages of one, with most for the oldest."""
    _, ranks = np.unique(-stages["merit"], return_inverse=True)
    efforts = np.bincount(ranks, stages["effort"])[:_MOST_RANKS]
    peers = np.flatnonzero(ranks == np.argmin((efforts + 4) * _RANK_SHARE ** np.arange(len(efforts))))
    return int(peers[np.argmin((stages["effort"][peers] + 1) * (1 + np.arange(len(peers))))])


def _in_stage(archive: Archive, number: int, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    stage, slots = archive.stages[number], np.flatnonzero(archive.places["stage"] == number)
    if not len(slots):  # Scouts only passed through it, or it has been thinned out.
        slots = np.arange(len(archive))
    places = np.take(archive.places, slots)
    targets, scores = stage["targets"][~np.isnan(stage["targets"][:, 0])], places["score"]
    seeming = _wear(places, _TRY_COST, _REGION_TRY_COST) + _TICK_COST * places["cost"]
    ways = None
    if len(targets):
        tries = np.bincount(places["node"], places["tries"], len(archive.chart.nodes))
        ways = archive.chart.ways_to(targets, stage["area"], tries)
        seeming += ways.left_from(places["node"])
    if spread := np.ptp(scores):
        seeming += _SCORE_COST * (scores.max() - scores) / spread
    carried = np.flatnonzero((places["manner"] == cells.Manner.CARRIED) & (places["tries"] == 0))
    nearest = carried[_least(seeming[carried], count // 4)]
    if ways or spread:
        nearest = np.union1d(nearest, _least(seeming, (count - len(nearest)) // 2))
    chosen = np.concatenate([nearest, _novel(places, count - len(nearest), random)])
    paths = _no_paths(count)
    if ways:
        is_led = (np.arange(count) < len(nearest)) | (random.random(count) < 0.25)
        paths[is_led] = ways.paths_from(places["node"][chosen[is_led]])
    return slots[chosen], paths


def _along(archive: Archive, guide: Guide, count: int, random: np.random.Generator) -> tuple[Array, Array]:
    places = archive.places
    seeming = places["remaining"] + _wear(places, _GUIDED_TRY_COST, _GUIDED_REGION_TRY_COST)
    nearest = _least(seeming + _GUIDED_TICK_COST * places["cost"], count * 7 // 8)
    chosen = np.concatenate([nearest, _novel(places, count - len(nearest), random)])
    return chosen, guide.paths_from(places["position"][chosen], archive.stages["key"][places["stage"][chosen]])


def _wear(places: Array, try_cost: float, region_try_cost: float) -> Array:
    """What counts against each place, wherever the goal is."""
    is_falling = places["manner"] == cells.Manner.IN_AIR
    region_tries = _region_sums(places["region"], places["tries"])
    return try_cost * places["tries"] + region_try_cost * region_tries + _FALLING_COST * is_falling


def _novel(places: Array, count: int, random: np.random.Generator) -> Array:
    tries, regions, appeal = places["tries"], places["region"], _APPEAL[places["manner"]]
    wear = 1 + _region_sums(regions, tries)
    odds = np.cumsum(appeal / ((1 + _region_sums(regions, appeal)) * (1 + tries) * wear * wear))
    return np.searchsorted(odds, random.random(count) * odds[-1])


def _region_sums(regions: Array, values: Array) -> Array:
    return np.bincount(regions, values)[regions]


def _least(values: Array, count: int) -> Array:
    """The indices of the least values. A tie goes to the first."""
    if count >= len(values):
        return np.argsort(values, kind="stable")
    within = np.flatnonzero(values <= np.partition(values, count - 1)[count - 1])
    return within[np.argsort(values[within], kind="stable")[:count]]


def _no_paths(count: int) -> Array:
    return np.full((count, PATH_POINTS, 3), np.nan)
