"""The inspector's panels. Each takes the pixels to a unit, and then what it shows."""

from PIL import Image, ImageColor

from quarterstep.app.ui.canvas import DIM, GOLD, GREEN, PALE, RED, Line, TextRun, UiCanvas, wrapped
from quarterstep.character.steps.trail import QuarterStep
from quarterstep.check.findings import COLORS, Finding
from quarterstep.check.shapes import HITBOX_COLORS
from quarterstep.check.wording import point

Row = tuple[str, str, str, str]

_WIDTH, _INSET, _SIZE, _PITCH = 370, 14, 11.5, 16
_COLUMNS = {"Step": _INSET, "Aimed at": 60, "Floor": 208, "Outcome": 250}
_LEGEND = "floor +100 -78", "wall 50", "ceiling"
_MOST_LINES = 5


def step_row(step: QuarterStep) -> Row:
    outcome = step.result.replace("_", " ").replace("none", "moved")
    if step.obstacle:
        surface = {"wall": step.wall, "ceiling": step.ceiling}.get(step.obstacle, -1)
        outcome = step.obstacle.replace("_", " ") + (f" {surface}" if surface >= 0 else "")
    aim = ", ".join(f"{value:.1f}" for value in step.intended)
    return step.kind, aim, str(step.floor) if step.floor >= 0 else "none", outcome


def steps(unit: float, heading: str, rows: tuple[Row, ...] | None, keys: Line) -> Image.Image:
    """Without `rows` the rules are free, which have neither quarter steps nor hitboxes."""
    canvas = UiCanvas(unit, _WIDTH, 84 if rows is None else 150)
    canvas.panel(12)
    canvas.text(_INSET, 19, heading, 14, GOLD)
    canvas.line(_INSET, canvas.height - 18, keys, _SIZE, DIM)
    if rows is None:
        canvas.text(_INSET, 41, "Quarter steps are shown only under classic rules.", _SIZE, PALE)
        return canvas.finish()
    for left, words, shade in zip((172, 266, 316), _LEGEND, HITBOX_COLORS.values(), strict=True):
        canvas.text(left, 19, words, _SIZE, ImageColor.getrgb(shade))
    for number, row in enumerate((tuple(_COLUMNS), *rows)):
        color = DIM if not number else RED if row[3].startswith(("ceiling", "out of")) else PALE
        for left, text in zip(_COLUMNS.values(), row, strict=True):
            canvas.text(left, 41 + _PITCH * number, text, _SIZE, color)
    return canvas.finish()


def finding(unit: float, found: Finding, place: str) -> Image.Image:
    parts = (f"{point(found.position)}, {found.size}", DIM), (found.cause, PALE), (found.mend.text, GREEN)
    lines = [
        (line, color)
        for text, color in parts
        for line in wrapped((TextRun(text),), _SIZE, _WIDTH - 2 * _INSET)[:_MOST_LINES]
    ]
    canvas, accent = UiCanvas(unit, _WIDTH, 44 + _PITCH * len(lines)), ImageColor.getrgb(COLORS[found.kind])
    canvas.panel(12, accent)
    canvas.text(_INSET, 19, found.kind, 14, accent)
    canvas.text(_WIDTH - _INSET, 19, f"{found.severity}, {place}", _SIZE, DIM, align="r")
    for number, (line, color) in enumerate(lines):
        canvas.line(_INSET, 41 + _PITCH * number, line, _SIZE, color)
    return canvas.finish()
