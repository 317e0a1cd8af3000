"""What `reach` does for each kind of goal. Each tells whether it has found all that was asked for."""

from pathlib import Path

from quarterstep.errors import QuarterstepError
from quarterstep.search import reports
from quarterstep.search.collecting import Collector, Failure, file_stems
from quarterstep.search.goals import PointGoal, Quest, describe
from quarterstep.search.run import Run
from quarterstep.search.search import Search
from quarterstep.search.stars import ListedStar, StarList
from quarterstep.world.replay import Replay, companion_of
from quarterstep.world.world import World


def go_to(world: World, goal: PointGoal, run: Run, seed: int, output: Path, kept: Path, named: bool) -> bool:
    search = Search(world, Quest(goal), seed)
    with run.started():
        search = run.pursue(search, kept, named=named)
    if search.route is None:
        reports.tell_of_failure(Failure(search, kept), run)
        return False
    place = describe(search.rehearsal.world.player.position)
    _hand_over(search.route, f"Reached {place}", run, output, kept)
    return True


def win(world: World, title: str, run: Run, seed: int, output: Path, kept: Path, named: bool) -> bool:
    star, collector = StarList(world, onward=True).find(title), Collector(world, run, seed)
    with run.started():
        outcome = collector.win(star, collector.start_with(()), kept, named=named)
    if isinstance(outcome, Failure):
        reports.tell_of_failure(outcome, run)
        return False
    _hand_over(outcome, f"Won {star.goal}", run, output, kept)
    return True


def _hand_over(route: Replay, feat: str, run: Run, output: Path, kept: Path) -> None:
    route.save(output)
    run.forget(kept)
    print(f"{feat} in {len(route.inputs):,} ticks")
    run.say(f"Wrote {' and '.join(map(str, filter(None, (output, companion_of(output)))))}")


def win_all(world: World, run: Run, seed: int, folder: Path) -> bool:
    """Where doors want stars, each search has those won so far, and is made again if more of the doors then open."""
    listing = StarList(world, onward=True)
    if not (stars := listing.find_all()):
        raise QuarterstepError(f"{world.level_name!r} places no stars", hint="give --to=X,Y,Z to go to a point")
    folder.mkdir(exist_ok=True)
    collector, stems = Collector(world, run, seed), file_stems(star.goal.title for star in stars)
    won: list[str] = []
    tried: dict[str, int] = {}  # With how many of the doors open.

    def open_doors() -> int:
        return sum(len(won) >= wanted for wanted in listing.doors)

    def is_due(star: ListedStar) -> bool:
        return star.goal.title not in won and tried.get(star.goal.title, -1) < open_doors()

    with run.started():
        while not run.must_stop and (star := next(filter(is_due, stars), None)):
            title = star.goal.title
            tried[title] = open_doors()
            start, path = collector.start_with(won if open_doors() else ()), folder / f"{stems[title]}.json"
            kept, known = path.with_suffix(".search"), collector.still_wins(star.goal, start, path)
            outcome = known or collector.win(star, start, kept, named=False)
            if isinstance(outcome, Replay):
                outcome.save(path)
                run.forget(kept)
                won.append(title)
            print(reports.line_for(title, outcome, path, run, was_known=bool(known)), flush=True)
    reports.tell_of_all([star.goal.title for star in stars], won, tried, run)
    return len(won) == len(stars)
