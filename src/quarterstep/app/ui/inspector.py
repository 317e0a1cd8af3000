"""The tools for looking into collision in play: hitboxes, findings in place, frame advance and the quarter steps."""

import threading
from collections.abc import Callable

import numpy as np

from quarterstep.app.input.controls import ControlReading
from quarterstep.app.ui import inspector_pictures as pictures
from quarterstep.app.ui.canvas import KeyLabel, with_keys
from quarterstep.app.ui.notices import Notices
from quarterstep.app.ui.overlay import Overlay
from quarterstep.assets.mesh import Mesh
from quarterstep.check import hitbox_meshes, shapes
from quarterstep.check.findings import AreaReport, Finding
from quarterstep.check.viewpoint import viewpoint
from quarterstep.check.wording import counted
from quarterstep.render.renderer import Extra
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.world import World

_MARGIN, _TOP = 16, 64  # The panels keep under the counters.
_CENTRE_STEP = 100  # The hitboxes that are shown follow the character in steps of this.
_OBJECTS_REACH = 1500
_REPEAT_DELAY, _REPEAT_INTERVAL = 12, 4  # Ticks, while frame advance is held.
_KEYS = "{finding} Next finding    {freeze} Freeze    {advance} One tick"


class Inspector:
    """`moved` is called after the character has been put somewhere else."""

    def __init__(self, world: World, notices: Notices, moved: Callable[[], None]) -> None:
        self._world = world
        self._frame = Frame(world)
        self._notices = notices
        self._moved = moved
        self.showing = self.frozen = self._visit_wanted = False
        self.report: AreaReport | None = None
        self.chosen: Finding | None = None
        self._compiling: threading.Thread | None = None
        self._marks: list[Extra] = []
        self._hitboxes: tuple[object, list[Extra]] = None, []
        self._cylinders: tuple[object, list[Extra]] = None, []
        self._held_ticks = 0

    def obey(self, reading: ControlReading) -> bool:
        """Take a tick's controls, and say whether the world is to run it."""
        if "hitboxes" in reading.pressed or ("finding" in reading.pressed and not self.showing):
            self.showing = not self.showing
        self.frozen = ("freeze" in reading.pressed) != self.frozen
        self._visit_wanted = self.showing and (self._visit_wanted or "finding" in reading.pressed)
        self._held_ticks = self._held_ticks + 1 if "advance" in reading.held else 0
        repeats = self._held_ticks >= _REPEAT_DELAY and self._held_ticks % _REPEAT_INTERVAL == 0
        advances = self.frozen and ("advance" in reading.pressed or repeats)
        self.frozen |= "advance" in reading.pressed
        tools.keep_trail(self._world, self.showing or self.frozen)
        if self.showing and self._check() and self._visit_wanted:
            self._visit_next()
        return advances or not self.frozen

    def forget_steps(self) -> None:
        """The world has gone back or jumped, so its last quarter steps are not the ones that led here."""
        tools.keep_trail(self._world, False)
        tools.keep_trail(self._world, self.showing or self.frozen)

    def extras(self) -> list[Extra]:
        if not self.showing:
            return []
        trail = Extra(shapes.trail_mesh(self._frame.trail()), through=True)
        return [*self._hitbox_extras(), *(self._marks if self._is_checked() else ()), trail]

    def draw(self, overlay: Overlay, label: KeyLabel) -> None:
        if not (self.showing or self.frozen):
            return
        frame, down = self._frame, float(_TOP)
        heading = (
            f"Frozen at tick {frame.tick}" if self.frozen else "Hitboxes" if frame.layout.free else "Quarter steps"
        )
        steps = None if frame.layout.free else tuple(map(pictures.step_row, frame.trail()))
        keys = with_keys(_KEYS, label)
        down += 8 + overlay.show(pictures.steps, heading, steps, keys, anchor=(1, 0), shift=(-_MARGIN, down))[1]
        if self.showing and self._is_checked() and self.report and self.chosen:
            place = f"{self._number() + 1} of {len(self.report.findings)}"
            overlay.show(pictures.finding, self.chosen, place, anchor=(1, 0), shift=(-_MARGIN, down))

    def _is_checked(self) -> bool:
        return self.report is not None and self.report.geometry.layout is self._frame.layout

    def _check(self) -> bool:
        """Check the area if it is new, and say whether its findings are there. Play goes on during the compiling."""
        if self._is_checked():
            return True
        from quarterstep.check.checker import check_area  # Not at the top, since most play never checks.
        from quarterstep.check.sweeps.surveyor import prepare_sweeps

        if not self._frame.layout.free:
            if not self._compiling:
                self._compiling = threading.Thread(target=prepare_sweeps, name="quarterstep-check")
                self._compiling.start()
            if self._compiling.is_alive():
                self._notices.announce("Checking…", 0.4)
                return False
        self.report = check_area(self._frame)
        self._choose(self.report, None)
        errors = sum(finding.error for finding in self.report.findings)
        self._notices.announce(f"{counted(errors, 'error')}, {counted(len(self.report.findings) - errors, 'note')}", 5)
        return True

    def _number(self) -> int:
        findings = self.report.findings if self.report else []
        return next((number for number, finding in enumerate(findings) if finding is self.chosen), -1)

    def _choose(self, report: AreaReport, chosen: Finding | None) -> None:
        drawn = [finding for finding in report.findings if finding.error or finding is chosen]
        self.chosen = chosen
        self._marks = _layered(*shapes.finding_meshes(report.geometry, drawn, chosen))

    def _visit_next(self) -> None:
        self._visit_wanted = False
        if not self.report or not self.report.findings:
            self._notices.announce("This area has no findings")
            return
        finding = self.report.findings[(self._number() + 1) % len(self.report.findings)]
        self._choose(self.report, finding)
        start, safe = viewpoint(self.report.geometry, finding)
        self._world.player.place(start.position, start.yaw, facing=start.facing)
        self.frozen |= not safe
        self._moved()

    def _hitbox_extras(self) -> list[Extra]:
        frame, layout = self._frame, self._frame.layout
        centre = np.round(np.divide(frame.player.position, _CENTRE_STEP)) * _CENTRE_STEP
        key = layout, centre.tolist(), list(layout.poses), np.round(frame.player.up, 1).tolist()
        if key != self._hitboxes[0]:
            if layout.free:
                meshes = hitbox_meshes.triangle_meshes(frame, centre)
            else:
                meshes = shapes.hitbox_meshes(list(shapes.hitboxes_near(frame, centre)))
            self._hitboxes = key, _layered(*meshes)
        if (cylinders := frame.hitboxes(_OBJECTS_REACH)) != self._cylinders[0]:
            self._cylinders = cylinders, _layered(*hitbox_meshes.cylinder_meshes(cylinders))
        return self._hitboxes[1] + self._cylinders[1]


def _layered(among: Mesh, through: Mesh) -> list[Extra]:
    return [Extra(among), Extra(through, through=True)]
