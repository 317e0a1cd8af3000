"""Starts a game by copying the one in `starter`."""

import contextlib
import json
import os
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source

FILES = {
    "game.py": "the level",
    "behaviors.py": "a kind of object",
    "test_game.py": "tests that play without a window",
    "README.md": "what to try next",
}
_STARTER = Path(__file__).parent / "starter"
_TITLE = '"My game"'


def start_game(folder: Path) -> None:
    """Write all of the game's files or none, into a folder that may already hold others."""
    where, paths = Source(str(folder)), [folder / name for name in FILES]
    missing = [place for place in (folder, *folder.parents) if not os.path.lexists(place)]
    if blocker := next((place for place in (folder, *folder.parents) if _blocks(place)), None):
        what = "a file" if os.path.exists(blocker) else "a link that leads nowhere"  # noqa: PTH110 (never raises)
        raise QuarterstepError(f"this is {what}, not a folder", where=Source(str(blocker)), hint="choose another name")
    if taken := [path.name for path in paths if os.path.lexists(path)]:
        message = f"nothing was written, since this folder already has {', '.join(taken)}"
        raise QuarterstepError(message, where=where, hint="choose a new folder")
    title = json.dumps(Path(os.path.abspath(folder)).name or "game", ensure_ascii=False)  # noqa: PTH100 (keeps links)
    texts = [(_STARTER / name).read_text(encoding="utf-8").replace(_TITLE, title) for name in FILES]
    try:
        with contextlib.ExitStack() as undo:
            for place in reversed(missing):
                if not place.is_dir():  # As in new/../game.
                    place.mkdir()
                    undo.callback(place.rmdir)
            for path, text in zip(paths, texts, strict=True):
                with path.open("x", encoding="utf-8", errors="replace") as file:
                    undo.callback(path.unlink)
                    file.write(text)
            undo.pop_all()
    except OSError as error:
        hint = "choose a place that you may write to"
        raise QuarterstepError(f"nothing was written: {error.strerror}", where=where, hint=hint) from None


def _blocks(place: Path) -> bool:
    return os.path.lexists(place) and not os.path.isdir(place)  # noqa: PTH112 (never raises)
