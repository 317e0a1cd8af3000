"""Other people's levels, from the checkouts that environment variables name."""

import numpy as np
import pytest
from support import FORWARD, REST, checkout, decomp, hold, random_inputs, rows

import quarterstep as qs
from quarterstep.app.photograph import picture_after
from quarterstep.level.area import draft_of
from quarterstep.level.survey import count, survey

PLAYABLE = """bbh bitdw bitfs bits bob bowser_1 bowser_2 bowser_3 castle_courtyard castle_grounds castle_inside ccm
    cotmc ddd hmc jrb lll pss rr sa sl ssl thi totwc ttc ttm vcutm wdw wf wmotr""".split()
CUSTOM = {
    "TARREY_TOWN": "bob castle_grounds wf",
    "SLIDE64": "bob castle_courtyard castle_grounds lll ssl",
    "HANGOUT_MAP": "castle_grounds",
}
CENSUS = rows("real/level_census.csv")


@pytest.mark.parametrize(
    ("project", "name"),
    [(project, name) for project in ("SM64_DECOMP", "HACKER_SM64") for name in PLAYABLE]
    + [(project, name) for project, names in CUSTOM.items() for name in names.split()],
)
def test_every_area_runs_and_draws(opengl, project, name):
    level = qs.load(checkout(project) / "levels" / name)
    for area in survey(draft_of(level).link()).areas:
        world = qs.World(level, area=area)
        picture = np.asarray(picture_after(world, [REST] * 2, (160, 90)))
        assert len(np.unique(picture.reshape(-1, 3), axis=0)) > 30, f"area {area}"
        for held in random_inputs(area, 300):
            world.step(held)
        assert np.isfinite(world.player.position).all()


@pytest.mark.parametrize("name", sorted({row["level"] for row in CENSUS}))
def test_the_counts_equal_the_census(name):
    linked = draft_of(qs.load(decomp() / "levels" / name)).link()
    definitions = survey(linked)
    assert sorted(definitions.areas) == [int(row["area"]) for row in CENSUS if row["level"] == name]
    for row in ({key: int(value) for key, value in list(row.items())[1:]} for row in CENSUS if row["level"] == name):
        area = definitions.areas[row["area"]]
        found = count(linked, row["area"], area)._asdict()
        found |= {
            "script_objects_act1": found["script_objects"],
            "painting_warp_nodes": len(area.paintings),
            "instant_warps": len(area.instant_warps),
            "start_area": definitions.start_area,
            **dict(zip(("start_x", "start_y", "start_z"), definitions.start.position, strict=True)),
        }
        shared = row.keys() & found.keys()
        assert len(shared) == 13
        assert {key: found[key] for key in shared} == {key: row[key] for key in shared}


def test_most_placed_objects_work():
    placed = inert = 0
    for name in PLAYABLE:
        linked = draft_of(qs.load(decomp() / "levels" / name)).link()
        for index, area in survey(linked).areas.items():
            placed, inert = placed + len(area.spawns), inert + count(linked, index, area).inert_objects
    assert 1 - inert / placed >= 0.92


def go_until_warped(world, position, yaw, held=FORWARD):
    world.player.place(position, yaw=yaw)
    world.camera.heading = yaw
    for _ in range(400):
        if any(isinstance(event, qs.events.Warped) for event in world.step(held)):
            hold(world, REST, 60)
            return world.level_name
    raise AssertionError(f"no warp; the player is in {world.player.action} at {world.player.position}")


@pytest.mark.parametrize("x", [-76, 77])
def test_warps_lead_from_outside_the_castle_into_a_course_and_back(x):
    world = qs.World(qs.load(decomp() / "levels/castle_grounds"))
    assert go_until_warped(world, (x, 803, -2800), 180) == "castle_inside"
    assert 1500 < world.player.position[2] < 1900
    assert go_until_warped(world, (-5080, 307, -460), 270, qs.Input(stick=(0, 1), jump=True)) == "bob"
    star = next(thing for thing in world.objects if thing.name == "bhvStar")
    assert go_until_warped(world, star.position, 0, REST) == "castle_inside"
    assert len(world.progress["stars"]) == 1
    assert np.linalg.norm(np.subtract(world.player.position, (-5000, 300, -460))) < 900
