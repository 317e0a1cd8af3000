"""What the steps of dialogue do in a world: offering a talk, turning pages and taking answers."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from quarterstep.character.catalog import Does
from quarterstep.numeric.portable import distance
from quarterstep.objects.object import Object
from quarterstep.objects.speech import WAITING, Offer, Speech
from quarterstep.script.linker import blame_native
from quarterstep.state.body import Button, Mark
from quarterstep.state.objects import NO_OBJECT, Active
from quarterstep.world import events
from quarterstep.world.dialogue import Dialogue, Talk
from quarterstep.world.inputs import FULL_TRAVEL
from quarterstep.world.player import Player
from quarterstep.world.state import State

_GOES_ON = int(Button.JUMP | Button.ATTACK)


def open_talk(state: State) -> Talk | None:
    """A talk ends with the object that began it."""
    talk = state.values.talk
    return talk if talk and (owner := state.objects.by_uid(talk.owner)) and owner.alive else None


def nearest_offer(state: State, asking: tuple[Object, Offer] | None = None) -> tuple[Object, Offer] | None:
    """Which object a press of attack would talk to. `asking` is one whose step is running, and so not waiting."""
    if not (state.objects.catalog.offers and _can_talk(state)):
        return None
    feet, offers = Player(state.character).position, [*_waiting(state), *filter(None, [asking])]
    within_reach = [(thing, offer) for thing, offer in offers if distance(thing.position, feet) < offer.reach]
    return min(within_reach, key=lambda each: (distance(each[0].position, feet), _uid(state, each[0])), default=None)


def begin_talk(state: State, thing: Object, offer: Offer) -> bool:
    """Attack has been pressed near an object. If that is meant for it, the character stops and turns to it."""
    nearest = nearest_offer(state, (thing, offer))
    if not nearest or nearest[0] is not thing:
        return False
    _use_up_press(state)
    player, body = Player(state.character), state.character.body
    x, y, z = (there - here for there, here in zip(thing.position, player.position, strict=True))
    body.yaw = state.character.yaw_toward((x, y, z))
    body.marks &= ~Mark.STRIKING
    player.start("idle")
    player.speed = 0
    return True


def speak(state: State, thing: Object, speech: Speech) -> int:
    """One tick of a `say` or an `ask`. It gives `WAITING`, or at the end the index of the answer."""
    talk = open_talk(state)
    if talk and talk.owner != _uid(state, thing):
        return WAITING
    holds = bool(talk and talk.holds)
    if state.head.player.holder == NO_OBJECT:
        thing.holds_player = holds = True
    if not talk:
        _open_page(state, thing, speech, 0, holds=holds)
    elif not state.tick.pressed & _GOES_ON:
        state.change(talk=_steered(talk, _lean(state))._replace(holds=holds))
    elif talk.page + 1 < len(speech.pages):
        _use_up_press(state)
        _open_page(state, thing, speech, talk.page + 1, holds=holds)
    else:
        return _close(state, thing, speech, talk._replace(holds=holds))
    return WAITING


def _uid(state: State, thing: Object) -> int:
    return state.objects.row(thing).uid


def _can_talk(state: State) -> bool:
    body = state.character.body
    stands = body.does & Does.GROUNDED and not body.does & Does.INVULNERABLE
    is_busy = body.load or body.death or state.head.player.holder != NO_OBJECT or state.head.world.warp.pending
    return bool(stands and not is_busy and not open_talk(state))


def _waiting(state: State) -> Iterator[tuple[Object, Offer]]:
    """The objects whose scripts are at a `talkable`."""
    objects, offers = state.objects, state.objects.catalog.offers
    rows = objects.block.rows[: state.head.table.used]
    is_alive = (rows["active_flags"] & Active.ACTIVE != 0) & (rows["uid"] != NO_OBJECT)
    for number in np.flatnonzero(is_alive & np.isin(rows["place"], list(offers))).tolist():
        yield objects.handle(number), offers[objects.block.row(number).place]


def _use_up_press(state: State) -> None:
    """So that neither the character nor another step takes the same press."""
    state.character.body.buttons |= state.tick.pressed & _GOES_ON
    state.tick.pressed &= ~_GOES_ON


def _lean(state: State) -> int:
    return 0 if 2 * abs(state.tick.stick_y) < FULL_TRAVEL else 1 if state.tick.stick_y > 0 else -1


def _steered(talk: Talk, lean: int) -> Talk:
    """A push of the stick moves by one answer, however long it is held."""
    page = talk.dialogue
    if lean != talk.lean and page.choices:
        page = dataclasses.replace(page, selected=(page.selected - lean) % len(page.choices))
    return talk._replace(dialogue=page, lean=lean)


def _open_page(state: State, thing: Object, speech: Speech, number: int, *, holds: bool) -> None:
    page = speech.pages[number]
    try:
        text = page if isinstance(page, str) else str(page(thing, state.world))
    except Exception as error:
        raise blame_native(error, page, speech.source) from error
    dialogue = Dialogue(thing.name if speech.speaker is None else speech.speaker, text, speech.choices)
    state.change(talk=Talk(_uid(state, thing), number, dialogue, _lean(state), holds))
    state.add_event(events.Said(dialogue.speaker, text))


def _close(state: State, thing: Object, speech: Speech, talk: Talk) -> int:
    _use_up_press(state)
    state.change(talk=None)
    if talk.holds:
        thing.holds_player = False
    if not speech.choices:
        return 0
    answer = talk.dialogue.selected % len(speech.choices)  # A file may have been saved with other answers.
    state.add_event(events.Answered(speech.choices[answer]))
    return answer
