"""The natives by which a script waits and chooses. Each sends its object some commands on, or back.

An object's place is already that of the next command when a native runs, so a distance of 0 just goes on. A level's
hash holds the names of these natives, and saved files hold places among them, so neither may change.
"""

import types
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from quarterstep.objects.object import Object
from quarterstep.objects.slots import PLACE
from quarterstep.objects.speech import WAITING, Offer, Speech

Native = Callable[[Any, Any], object]


class _Branch(NamedTuple):
    test: Native
    distance: int


_branches: weakref.WeakKeyDictionary[Native, _Branch] = weakref.WeakKeyDictionary()
_offers: weakref.WeakKeyDictionary[Native, Offer] = weakref.WeakKeyDictionary()


def jump(distance: int) -> Native:
    def skip(thing: Object, _: object) -> None:
        thing._ints[PLACE] += distance

    return skip


def jump_unless(test: Native, distance: int) -> Native:
    def branch(thing: Object, world: object) -> None:
        if not test(thing, world):
            thing._ints[PLACE] += distance

    branch.__name__ = getattr(test, "__name__", "a test")
    vars(branch)["__wrapped__"] = test  # So that an error is blamed on the author's line.
    _branches[branch] = _Branch(test, distance)
    return branch


def jump_unless_talked_to(offer: Offer, distance: int) -> Native:
    def talkable(thing: Object, _: object) -> None:
        host = thing._table.host
        is_asked = host.attack_is_pressed and thing.distance_to(host.player_position) < offer.reach
        if not (is_asked and host.begin_talk(thing, offer)):
            thing._ints[PLACE] += distance

    _offers[talkable] = offer
    return talkable


def jump_by_answer(speech: Speech, back: int, distances: tuple[int, ...]) -> Native:
    """It goes `back` until there is one."""

    def speak(thing: Object, _: object) -> None:
        answer = thing._table.host.speak(thing, speech)
        thing._ints[PLACE] += back if answer == WAITING else distances[answer]

    return speak


def take_hold(thing: Object, _: object) -> None:
    thing.holds_player = True


def let_go(thing: Object, _: object) -> None:
    thing.holds_player = False


def offer_of(native: Any) -> Offer | None:
    """What a native offers, if it is that of a `talkable`."""
    return _offers.get(native) if isinstance(native, types.FunctionType) else None


def with_methods(native: Any, method_for: Callable[[Any], Any]) -> Any:
    """A native, or the test that it branches by, as a subclass has it."""
    if not (isinstance(native, types.FunctionType) and native in _branches):
        return method_for(native)
    test, distance = _branches[native]
    return native if method_for(test) is test else jump_unless(method_for(test), distance)
