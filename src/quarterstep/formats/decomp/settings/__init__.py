"""Which rules a project plays by, according to its own files."""

from dataclasses import replace
from pathlib import Path

from quarterstep.collision.rules import Family, Rules
from quarterstep.formats.decomp.dialects import COOP, HACKER, bounds_of, dialect_of
from quarterstep.formats.decomp.settings.coop import coop_rules
from quarterstep.formats.decomp.settings.hacker import hacker_rules
from quarterstep.formats.decomp.settings.headers import reference_rules

_FORKS = {HACKER: (Family.HACKER, hacker_rules), COOP: (Family.COOP, coop_rules)}


def rules_of(root: Path, name: str | None = None, bounds: int | None = None) -> Rules:
    """The rules of the project at `root`. A user's `bounds` replace its own.

    A user may also `name` a family. If that is the project's own fork, its settings hold. Any other is taken as its
    engine comes, so `classic` is the reference in any tree.
    """
    bounds = bounds or bounds_of(root)
    family, read = _FORKS.get(dialect_of(root), (None, reference_rules))
    if name is not None and name != family:
        return Rules.named(name, bounds)
    return replace(read(root), bounds=bounds)
