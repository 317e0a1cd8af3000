"""The `info` command."""

import json
from typing import Annotated

import typer

from quarterstep.cli.options import Opening
from quarterstep.collision.rules import Rules
from quarterstep.errors import integer, printable
from quarterstep.level.area import draft_of
from quarterstep.level.definitions import check_area
from quarterstep.level.linked import Linked
from quarterstep.level.survey import AreaCounts, Inert, count, inert_behaviors, survey
from quarterstep.world.world import World

_HEADINGS = (
    *("Area", "Script\nobjects", "Macro\nobjects", "Special\nobjects", "Warp\nnodes", "Graph\nnodes"),
    *("Drawn\ntriangles", "Floors", "Walls", "Ceilings", "Inert\nobjects"),
)


def info(
    opening: Opening,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Say what a level holds, and what of it is not supported."""
    loaded, area, act = opening.load(), opening.area, opening.act
    linked = draft_of(loaded).link()
    definitions = survey(linked, integer("act", act, 1, 6))
    if area is not None:
        check_area(area, definitions, loaded.name, None, "--area names")
    areas = {index: each for index, each in sorted(definitions.areas.items()) if area in (None, index)}
    counts, inert = [count(linked, *pair) for pair in areas.items()], inert_behaviors(areas.values())
    uncompiled = _uncompiled(linked)
    if as_json:
        warnings = [*loaded.warnings, *map(str, inert)]
        report: dict[str, object] = {
            "areas": [row._asdict() for row in counts],
            "warnings": warnings,
            "uncompiled": uncompiled,
        }
        report["remarks"] = linked.resolver.remarks()
        report["rules"] = _rules_as_data(linked.rules)
        print(json.dumps(report, indent=2))
        return
    reach = max((linked.baked(each).geometry.rules.bounds or 0 for each in areas.values()), default=0)
    facts = [f"{loaded.rules} rules", f"bounds of {reach}" if reach else "", f"act {act}"]
    if linked.resolver.dialect:
        facts.append(f"read as {linked.resolver.dialect}")
    remarks = [*_rules_as_text(linked.rules), *linked.resolver.remarks()]
    _print_report(f"{loaded.name}: {', '.join(filter(None, facts))}", remarks, counts, inert, loaded.warnings)
    if uncompiled:
        print(
            "\nA compiled world leaves these to Python, and a batch with objects refuses them:", *uncompiled, sep="\n"
        )


def _rules_as_data(rules: Rules) -> dict[str, object]:
    engine, settings, not_modelled, _ = rules.origin
    return {"name": rules.family.value, "engine": engine, "settings": settings, "not_modelled": not_modelled}


def _rules_as_text(rules: Rules) -> list[str]:
    engine, settings, not_modelled, _ = rules.origin
    parts = {"Engine": engine, "Settings": ", ".join(settings), "Not modelled": ", ".join(not_modelled)}
    return [f"{heading}: {text}" for heading, text in parts.items() if text]


def _uncompiled(linked: Linked) -> list[str]:
    from quarterstep.world.compiled.translation import refusals_of  # No other command loads the compiler.

    return list(map(str, refusals_of(linked, World)))


def _print_report(
    title: str, remarks: list[str], counts: list[AreaCounts], inert: list[Inert], warnings: list[str]
) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, highlight=False, emoji=False)
    console.width = max(console.width, 100)
    table = Table(*(Column(heading, justify="right") for heading in _HEADINGS), box=None, pad_edge=False)
    for row in counts:
        table.add_row(*(f"{value:,}" for value in row))
    console.print(printable(title), style="bold")
    for line in remarks:
        console.print(printable(line), soft_wrap=True)
    console.print()
    console.print(table)
    if inert:
        columns = (
            Column("Behaviour", overflow="fold"),
            Column("Placed", justify="right"),
            Column("Lacks", overflow="fold"),
        )
        table = Table(*columns, box=None, pad_edge=False)
        for each in inert:
            lacks = "its script" if each.lacks == [each.name] else ", ".join(each.lacks)
            table.add_row(printable(each.name), str(each.objects), printable(lacks))
        console.print("\nThese appear, and are solid if they have collision, but have no working behaviour:\n")
        console.print(table)
    if warnings:
        console.print("\nWarnings", style="bold")
    for warning in warnings:
        console.print(printable(warning), soft_wrap=True)
