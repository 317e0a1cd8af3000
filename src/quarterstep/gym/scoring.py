"""Rewards and endings: from tables of what is counted, or from a user's functions."""

import difflib
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from quarterstep.batch.arguments import finite, shaped
from quarterstep.errors import QuarterstepError, accepts, number, positive, warn
from quarterstep.gym.step import Step
from quarterstep.numeric.records import Array
from quarterstep.world import events
from quarterstep.world.events import Event

Counted = str | type[Event] | tuple[type[Event], str]  # A name in `progress`, or events, perhaps only those of a name.
Rule = Mapping[Counted, float] | Callable[[Step], Any]

REWARD: Rule = {"coins": 1, "stars": 10, events.Died: -1}
ENDING: Rule = {"stars": 1, events.Died: 1}

_ALWAYS_COUNTED: tuple[Counted, ...] = ("coins", "stars")  # For the info.
_USUAL_PROGRESS = ("coins", "stars", "lives")


class Scoring:
    """`totals` has how much of each counted thing there has been in each episode."""

    def __init__(self, count: int, reward: Rule, ending: Rule) -> None:
        self._count = count
        self._reward = _checked("reward", reward, number)
        self._ending = _checked("ending", ending, positive)
        tables = [rule for rule in (self._reward, self._ending) if isinstance(rule, Mapping)]
        self.totals = {key: np.zeros(count) for table in (_ALWAYS_COUNTED, *tables) for key in table}

    def warn_of_misspellings(self, texts: Collection[str]) -> None:
        """A game can make up names in play, so one is suspect only if it is nearly a text that its code has."""
        for key in self.totals:
            name, known = key[1] if isinstance(key, tuple) else key, [*_USUAL_PROGRESS, *texts]
            if isinstance(name, str) and (name not in known or (key is name and f"{name}s" in _USUAL_PROGRESS)):
                for meant in difflib.get_close_matches(
                    name, [each for each in known if each != name], n=1, cutoff=0.75
                ):
                    warn(f"these levels do not seem to count {name!r}; did you mean {meant}?")

    def score(self, step: Step) -> tuple[Array, Array]:
        """The rewards, and which episodes have ended."""
        amounts = {key: _amounts(step, key) for key in self.totals}
        for key, total in self.totals.items():
            total += amounts[key]
        rewards, ended = np.zeros(self._count), np.zeros(self._count, bool)
        if isinstance(self._reward, Mapping):
            for key, worth in self._reward.items():
                rewards += worth * amounts[key]
        else:
            rewards += self._result("reward", self._reward(step))
        if isinstance(self._ending, Mapping):
            for key, enough in self._ending.items():
                ended |= self.totals[key] >= enough
        else:
            ended |= self._result("ending", self._ending(step)) != 0
        return rewards, ended

    def _result(self, what: str, given: Any) -> Array:
        what = f"what the function for the {what} gives"
        if given is None:
            raise QuarterstepError(f"{what} is None", hint="return an array with a value for each environment")
        is_mask = isinstance(given, bool | np.ndarray | np.bool_) and np.asarray(given).dtype == bool
        return shaped(what, np.asarray(given) if is_mask else finite(what, given), (self._count,), ())


def _amounts(step: Step, key: Counted) -> Array:
    if isinstance(key, str):
        return step.gained(key)
    return step.count(*key) if isinstance(key, tuple) else step.count(key)


def _checked(what: str, rule: Any, check: Callable[[str, Any], float]) -> Rule:
    if callable(rule) and accepts(rule, 1):
        return rule
    if not isinstance(rule, Mapping):
        message = f"{what} must be a dict or a function of a Step, not {rule!r:.60}"
        raise QuarterstepError(message, hint="such as {'coins': 1, qs.events.Died: 1}")
    for key in rule:
        kind, name = key if isinstance(key, tuple) and len(key) == 2 else (key, "")
        if key in events.__all__:
            raise QuarterstepError(f"a text in {what} is a name in progress", hint=f"write qs.events.{key}")
        if not (isinstance(key, str) or (isinstance(kind, type) and issubclass(kind, Event) and isinstance(name, str))):
            hint = "give a name in progress, a class of event, or a pair of such a class and a name"
            raise QuarterstepError(f"{what} cannot count {key!r:.60}", hint=hint)
    return {key: check(f"{what}[{getattr(key, '__name__', key)!r}]", value) for key, value in rule.items()}
