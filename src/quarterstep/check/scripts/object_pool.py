"""`pool-overflow` for objects, by the limit that the project's own files set."""

import collections
from collections.abc import Iterator
from dataclasses import replace

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.findings import Finding, Line, Mend, at_point
from quarterstep.check.scripts.level_script import LevelScript, in_acts
from quarterstep.check.wording import counted

_USUAL_SIZE, _SIZE_IN_A_MOD = 240, 1200
_SPARE = 20  # With fewer left, a few coins and sparkles fill the pool.


def object_pool(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    """All that an area places are made as it loads. What they spawn in turn is not counted."""
    size = script.limit("OBJECT_POOL_CAPACITY", _SIZE_IN_A_MOD if script.is_mod else _USUAL_SIZE)
    acts = script.areas(area.index)
    counts = {act: len(defined.spawns) + 1 for act, defined in acts.items()}
    most = max(counts.values())
    if size - most >= min(_SPARE, size // 10):
        return
    fullest = [act for act, count in counts.items() if count == most]
    if most <= size:
        amount, outcome = f"room for {counted(size - most, 'more object')}", "What they spawn in play may fill it."
    else:
        amount = f"{counted(most - size, 'object')} too many"
        outcome = "The rest are never made." if script.is_mod else "The game freezes as the area loads."
    cause = f"The area starts with {most:,} objects{in_acts(fullest)}, counting the player, "
    cause += f"and the pool holds {size:,}. {outcome}"
    defined = acts[fullest[0]]
    commonest = collections.Counter(spawn.name for spawn in defined.spawns).most_common(3)
    mend = "Remove some objects, give them to different acts, or split the area"
    mend += "." if script.is_mod else "; or raise OBJECT_POOL_CAPACITY in src/game/object_list_processor.h."
    mend += f" The commonest are {', '.join(f'{count:,} {name}' for name, count in commonest)}."
    finding = at_point("pool-overflow", "objects", area.frame.player.position, cause, Mend(mend))
    yield replace(finding, error=most > size, size=amount, lines=(Line(defined.source, "the area"),), placed=False)
