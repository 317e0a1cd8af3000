"""The `quarterstep` command."""

import os
import sys

from quarterstep.cli import checking, describing, reaching, starting  # noqa: F401 (each adds its command)
from quarterstep.cli.commands import app
from quarterstep.errors import QuarterstepError


def main() -> None:
    try:
        app(prog_name="quarterstep")
    except QuarterstepError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
