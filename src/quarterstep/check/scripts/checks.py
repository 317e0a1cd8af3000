"""Runs the checks that need a whole level, and gives each area its findings."""

from collections.abc import Iterator

from quarterstep.check.area_geometry import AreaGeometry
from quarterstep.check.findings import Finding
from quarterstep.check.scripts.level_script import LevelScript
from quarterstep.check.scripts.object_pool import object_pool
from quarterstep.check.scripts.segments import SegmentCheck
from quarterstep.check.scripts.starts import bad_starts, bad_starts_in_python
from quarterstep.check.scripts.surface_pools import moving_surfaces
from quarterstep.check.scripts.warps import broken_doors, broken_warps
from quarterstep.importers.folder import Folder
from quarterstep.level.draft import Draft


class ScriptChecks:
    """A level that is not a modder's folder has no segments and no pools, and needs no nodes to die or to win."""

    def __init__(self, draft: Draft, act: int) -> None:
        self._draft = draft
        folder = draft.resolver
        self._script = LevelScript(draft.link(), folder, act) if isinstance(folder, Folder) else None
        self._segments = SegmentCheck(self._script) if self._script else None

    def findings(self, area: AreaGeometry) -> Iterator[Finding]:
        if not (self._script and self._segments):
            yield from broken_doors(area, self._draft.link_all())
            yield from bad_starts_in_python(area)
            return
        yield from self._segments.findings(area)
        for check in (broken_warps, bad_starts, object_pool, moving_surfaces):
            yield from check(self._script, area)

    def warnings(self) -> list[str]:
        unread = self._script.unread if self._script else {}
        return [
            f"the warps to and from {name} are not checked, since it cannot be read: {error.message}"
            for name, error in unread.items()
        ]
