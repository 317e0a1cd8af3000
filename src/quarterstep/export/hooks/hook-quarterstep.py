"""Tells PyInstaller what the engine needs, and compiles it, so that the player's machine does not have to."""

from pathlib import Path

from PyInstaller.config import CONF

from quarterstep.export import engine

_work = Path(CONF["workpath"]) / "quarterstep-engine"
_compiled = engine.compile_engine(_work)

# As files, the engine reads its own data, finds a game's lines and shows its source in a traceback, as when installed.
module_collection_mode = "py"
datas = [(str(file), str(folder)) for file, folder in engine.files(_compiled, _work)]
hiddenimports = engine.demo_modules()
excludedimports = engine.left_out(_compiled)
