"""Numbers, points and lists as findings write them."""

from collections.abc import Iterable, Sequence

from quarterstep.numeric.vectors import Triple


def amount(value: float) -> str:
    """A distance, with no more digits than a reader needs."""
    return f"{value:.2g}" if 0 < abs(value) < 10 else str(round(value))


def point(position: Triple) -> str:
    return f"({', '.join(f'{round(float(value), 2) + 0:.8g}' for value in position)})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def some(parts: Sequence[str], most: int = 3, joint: str = "; ") -> str:
    """The first few, and how many more there are."""
    rest = [f"and {len(parts) - most} more"] if len(parts) > most else []
    return joint.join([*parts[:most], *rest])


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(parts: Iterable[str]) -> str:
    return capital("; ".join(parts)) + "."
