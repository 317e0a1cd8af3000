"""Sets up a private environment, and then plays or tests. It needs only Python 3.11 or later, with pip.

    python3 start.py [ARGUMENTS]         runs `quarterstep ARGUMENTS`
    python3 start.py test [ARGUMENTS]    runs `pytest ARGUMENTS`

The environment is `.venv`, or the folder that QUARTERSTEP_VENV names.
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def set_up(extra: str) -> Path:
    """The environment's Python, with the project installed in it."""
    folder = Path(os.environ.get("QUARTERSTEP_VENV") or ROOT / ".venv").resolve()
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{extra}".encode()).hexdigest()
    stamp = folder / f"installed-{wanted[:16]}"
    if stamp.exists() and python.exists():
        return python
    print(f"Setting up {folder}", file=sys.stderr)
    has_own_pip = importlib.util.find_spec("ensurepip") is not None  # Debian packages it apart.
    if not python.exists():
        venv.create(folder, with_pip=has_own_pip, symlinks=os.name != "nt")
    pip = [python, "-m", "pip"] if has_own_pip else [sys.executable, "-m", "pip", "--python", python]
    # An older release that has a wheel for this system is better than the newest, which would need a compiler.
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    if subprocess.call([*pip, "install", *options, "-e", f".{extra}"], cwd=ROOT):
        sys.exit("pip could not install Quarterstep; its reasons are above. README.md lists the supported systems.")
    stamp.touch()
    return python


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this is what tells an older Python's user)
        sys.exit("Quarterstep needs Python 3.11 or later")
    if sys.argv[1:2] == ["test"]:
        return subprocess.call([set_up("[test]"), "-m", "pytest", "-n", "2", *sys.argv[2:]], cwd=ROOT)
    return subprocess.call([set_up(""), "-m", "quarterstep", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
