"""The versioned JSON files in which snapshots, replays and searches are saved."""

import json
from collections.abc import Callable
from typing import Any

from quarterstep.errors import QuarterstepError, Source, T, integer
from quarterstep.files import PathLike, checked_path, read_text, write_atomically

FORMAT_VERSION = 1
RULES_VERSION = 1  # Raised when the same inputs give another run.


def check_version(what: str, version: Any, newest: int) -> None:
    if integer(f"the {what} version", version, 1, 1 << 30) > newest:
        message = f"this has {what} version {version}, and this release reads up to {newest}"
        raise QuarterstepError(message, hint="upgrade Quarterstep")


def save_document(path: PathLike, kind: str, content: dict[str, Any]) -> None:
    header = {"format": f"quarterstep {kind}", "version": FORMAT_VERSION, "rules_version": RULES_VERSION}
    write_atomically(path, json.dumps(header | content, separators=(",", ":")).encode() + b"\n")


def load_document(path: PathLike, kind: str, decode: Callable[[dict[str, Any]], T]) -> T:
    where, text = Source(str(path)), read_text(checked_path(path))
    try:
        data = json.loads(text)
        if not isinstance(data, dict) or data.get("format") != f"quarterstep {kind}":
            raise QuarterstepError(f"this is not a Quarterstep {kind}")
        check_version("format", data["version"], FORMAT_VERSION)
        check_version("rules", data["rules_version"], RULES_VERSION)
        return decode(data)
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=where, hint=error.hint) from None
    except json.JSONDecodeError as error:
        raise QuarterstepError(
            f"this is not a whole {kind}: {error.msg}", where=Source(str(path), error.lineno)
        ) from None
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise QuarterstepError(f"this {kind} is damaged: {cause}", where=where) from None
