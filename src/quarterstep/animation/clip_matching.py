"""Decides which of a model's animations plays for each of the character's clips."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from quarterstep.animation.clips import ClipCue
from quarterstep.errors import QuarterstepError, integer, suggest

# What animators call each clip. A name that fits several belongs to the one that it shares most words with, and then
# to the first: "Falling Idle" is a fall, and "Running Jump" a jump. Any other clip must be named exactly.
_ALIASES = {
    "dead": "dead, death, die, dying",
    "knocked_back": "knocked back, knockback, hurt, damage, hit, hit reaction",
    "celebrate": "celebrate, victory, cheer, win, dance",
    "double_jump": "double jump",
    "triple_jump": "triple jump, front flip, somersault",
    "backflip": "backflip, back flip",
    "side_flip": "side flip, cartwheel",
    "long_jump": "long jump",
    "wall_kick": "wall kick, wall jump",
    "ground_pound": "ground pound",
    "pick_up": "pick up, pickup",
    "land": "land",
    "dive": "dive",
    "rollout": "rollout, roll",
    "tread": "tread, swim idle",
    "swim": "swim",
    "hang": "hang",
    "pole": "pole, ladder, climb rope",
    "slide": "slide",
    "crawl": "crawl, crouch walk, crouch fwd",
    "crouch": "crouch, duck",
    "kick": "kick",
    "punch": "punch, jab, attack",
    "throw": "throw",
    "jump": "jump, leap",
    "fall": "fall, jump idle, airborne",
    "tiptoe": "tiptoe, sneak",
    "run": "run, jog, sprint, gallop",
    "walk": "walk",
    "idle": "idle, stand, rest, wait, survey, look around",
}
_NOISE = (
    "armature action anim animation loop cycle mixamo com base baselayer layer take in place standard unarmed melee"
)
# The clips that are tried when one is missing: these, then its family, and then that family's own.
_NEAREST = {
    "drown": "dead",
    "duck": "crouch",
    "recover": "land",
    "air_kick": "kick",
    "sweep": "kick",
    "celebrate": "jump",
    "run": "walk",
    "walk": "run",
    "jump": "fall",
    "fall": "jump",
    "slide": "crouch",
    "swim": "tread",
}


def _words(name: str) -> list[str]:
    """Stems, so that "Running" is "run". Numbers and single letters are left out."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]{2,}(?![a-z])|[^\x00-\x7f]+", name)
    stems = (re.sub(r"(?<=..)(ing|ed|e)$", "", word.lower()) for word in words if len(word) > 1)
    return [re.sub(r"(.)\1$", r"\1", stem) for stem in stems]


def _claim(name: str, clips: Collection[str]) -> tuple[str, tuple[int, ...]] | None:
    """The clip that a name suggests, and how badly it fits."""
    noise = _words(_NOISE)
    words = [word for word in _words(name.split("|", 1)[-1]) if word not in noise]
    if exact := next((clip for clip in clips if clip == name or (words and words == _words(clip))), None):
        return exact, (0, -1, len(name))
    fits = [
        (-len(wanted), order, clip, (len(words) - len(wanted), rank, len(name)))
        for order, (clip, aliases) in enumerate(_ALIASES.items())
        for rank, alias in enumerate(aliases.split(", "))
        if (wanted := set(_words(alias))) <= set(words)
    ]
    return min(fits)[2:] if fits else None


def cast(names: Sequence[str], clips: Collection[str], chosen: Mapping[str, Any]) -> dict[str, int]:
    """The number of the animation for each clip that has one. `chosen` overrides what their names suggest."""
    claims = [(claim[1], index, claim[0]) for index, name in enumerate(names) if (claim := _claim(name, clips))]
    found = {clip: index for _, index, clip in sorted(claims, reverse=True)}
    if len(names) == 1 and not (found or chosen):
        found["walk"] = 0
    for clip, wanted in chosen.items():
        if clip not in clips:
            hint = suggest(clip, clips) or "add an action of your own before the character"
            raise QuarterstepError(f"there is no clip or action named {clip!r}", hint=hint)
        if wanted is None:
            found.pop(clip, None)
        else:
            found[clip] = _index_of(wanted, names, clip)
    return found


def _index_of(wanted: Any, names: Sequence[str], clip: str) -> int:
    if not names:
        raise QuarterstepError(f"this model has no animations, so none can be {clip}")
    if not isinstance(wanted, str):
        return integer(f"the animation for {clip}", wanted, 0, len(names) - 1)
    for known in (list(names), [name.rpartition("|")[2] for name in names]):
        if wanted in known:
            return known.index(wanted)
    hint = suggest(wanted, filter(None, names)) or f"give its name, or its number from 0 to {len(names) - 1}"
    raise QuarterstepError(f"this model has no animation named {wanted!r}", hint=hint)


def fallbacks(cue: ClipCue) -> Iterator[str]:
    """The clips that could show a cue, best first."""
    for clip in (cue.clip, cue.family):
        yield clip
        if clip in _NEAREST:
            yield _NEAREST[clip]
    if cue.family in ("jump", "fall"):
        yield "run"
    yield "idle"
