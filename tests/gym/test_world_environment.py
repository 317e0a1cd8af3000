"""The environment of whole worlds. Its levels all have the generators' behaviours, and so share one program."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from support import floor, level_of

import quarterstep as qs
from quarterstep import events, library
from quarterstep.gym import generate_course, generate_planet
from quarterstep.gym.behaviors import Beetle, Coin, Lift
from quarterstep.world.compiled import program

NAME = "Quarterstep/World-v0"
AHEAD, REST = np.float32([0, 1, 0, 0, 0]), np.zeros(5, np.float32)
LEVELS = [generate_course(0), generate_planet(0), generate_course(1)]


def lane(name="lane", beetle=(3000, 0, -3000)):
    """Ahead are two coins and then a star. Lava is to the left, and a lift rises to the right."""
    level = level_of(floor(x=(-4000, 200)), (floor(x=(200, 600)), {"surface": "lava"}), floor(x=(600, 4000)), name=name)
    level.add_object(library.Star, (0, 0, 1500))
    level.add_object(Coin, (0, 0, 400))
    level.add_object(Coin, (0, 0, 800), name="Second", worth=3)
    level.add_object(Beetle, beetle)
    level.add_object(Lift, (-1000, 50, 0), to=(-1000, 3050, 0), pace=10, pause=0, clock=150)
    return level


def episode(env, action, **options):
    """The rewards, and the last step's endings and info."""
    env.reset(seed=0, options=options)
    steps = [env.step(action)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(action))
    return [step[1] for step in steps], *steps[-1][2:]


def play(envs, steps, seed=0):
    envs.action_space.seed(seed)
    return [envs.step(envs.action_space.sample()) for _ in range(steps)]


@pytest.fixture(scope="module", autouse=True)
def compiled_once():
    with gymnasium.make(NAME, level=LEVELS) as env:
        yield env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options", [{}, {"level": LEVELS, "start": "random", "pictures": (8, 6), "actions": "discrete"}]
)
def test_the_checker_of_gymnasium_passes(opengl, options):
    with gymnasium.make(NAME, render_mode="rgb_array", render_size=(64, 48), **options) as env:
        check_env(env.unwrapped)


def test_by_default_coins_and_stars_earn_and_a_star_or_a_death_ends():
    rewards, terminated, truncated, info = episode(gymnasium.make(NAME, level=lane()), AHEAD)
    assert ([each for each in rewards if each], terminated, truncated) == ([1, 3, 10], True, False)
    assert (info["coins"], info["stars"]) == (4, 1)
    rewards, terminated, _, _ = episode(gymnasium.make(NAME, level=LEVELS[0]), REST, start=(0, 0, -3000))
    assert (sum(rewards), terminated) == (-1, True)
    assert episode(gymnasium.make(NAME, level=lane(), max_episode_steps=3), REST)[:3] == ([0] * 3, False, True)


def test_rewards_and_endings_from_events():
    reward = {events.Collected: 1, (events.Collected, "Second"): 0.5, (events.Emitted, "coin"): 10, events.Hurt: -100}
    env = gymnasium.make(NAME, level=lane(), reward=reward, ending={"coins": 4, events.Hurt: 1})
    assert [each for each in episode(env, AHEAD)[0] if each] == [11, 11.5]
    assert sum(episode(env, REST, start=(3000, 0, -2700))[0]) == -100


def test_rewards_and_endings_from_functions():
    seen = []

    def reward(step):
        seen.append(step.events[["world", "kind"]].tolist())
        assert step.count(events.Event).tolist() == np.bincount(step.events["world"], minlength=2).tolist()
        return step.positions[:, 2] - step.previous_positions[:, 2] + 1000 * step.gained("coins")

    envs = gymnasium.make_vec(NAME, 2, level=lane(), reward=reward, ending=lambda step: step.progress("coins") > 0)
    envs.reset()
    steps = [envs.step([AHEAD, REST])]
    while not steps[-1][2].any():
        steps.append(envs.step([AHEAD, REST]))
    assert steps[-1][2].tolist() == [True, False]
    assert sum(step[1] for step in steps) == pytest.approx([1000 + steps[-1][4]["position"][0, 2], 0])
    assert (0, "Collected") in seen[-1]


def test_a_warp_to_another_level_ends_an_episode():
    (level := lane()).on_success(level_of(floor(), name="elsewhere"))
    rewards, terminated, _, _ = episode(gymnasium.make(NAME, level=level, ending={}), AHEAD)
    assert (sum(rewards), terminated) == (14, True)


def test_observations_have_the_nearest_objects_and_deadly_ground():
    nearby = {"pickup": 3, "Second": 1, "platform": 1, "enemy": 1, "star": 1}
    env = gymnasium.make(NAME, level=lane(), rays=4, nearby=nearby, sight=2500)
    seen, _ = env.reset()
    assert seen[12:22] * 2500 == pytest.approx([*[2500] * 4, 350.9, 350.9, 350.9, -350.9, 2500, 120], abs=0.1)
    first, second, third, named, lift, enemy, star = seen[22:].reshape(-1, 7)
    assert first == pytest.approx([0, 0, 1, 500 / 900, 0, 0, 0])
    assert second == pytest.approx([0, 0, 1, 500 / 1300, 0, 0, 0]) == named
    assert (third.any(), enemy.any(), star[3]) == (False, False, 0.25)
    assert (lift[0] > 0.4, lift[1] > 0.4) == (True, True)
    assert lift[4:] == pytest.approx([0, 0.15, 0], abs=1e-3)  # It eases, and so is half as fast again in the middle.
    while not env.step(AHEAD)[1]:
        pass
    slots = env.step(REST)[0][22:].reshape(-1, 7)
    assert (slots[0].tolist(), slots[1].any()) == (slots[3].tolist(), False)


@pytest.mark.parametrize("sight", [400, 900, 2500])
def test_the_nearest_coin_is_seen_wherever_it_is_in_sight_though_it_sleeps(sight):
    nearest = np.zeros(16)

    def note_nearest(step):
        gaps = np.linalg.norm(step.object_positions("Coin") - step.positions[:, None], axis=2)
        nearest[:] = np.nanmin(gaps, axis=1)
        return 0

    options = {"level": LEVELS[1], "start": "random", "nearby": {"Coin": 1}, "rays": 0, "ending": {}}
    envs = gymnasium.make_vec(NAME, 16, sight=sight, reward=note_nearest, **options)
    envs.reset(seed=0)
    for _ in range(40):
        nearness = envs.step([AHEAD] * 16)[0][:, 15]
        assert nearness == pytest.approx(np.where(nearest < sight, 500 / (500 + nearest), 0), abs=1e-5)


def test_pictures_show_what_is_ahead():
    seen, _ = gymnasium.make(NAME, level=lane(), pictures={"size": (9, 5), "pitch": 0, "eye": (0, 50, 0)}).reset()
    assert qs.Batch.kind_names[seen["kinds"][2, 4]] == "pickup"
    assert (seen["depth"][2, 4] * 3000, seen["depth"][0, 0]) == pytest.approx((340, 1))


def test_an_episode_is_what_a_world_would_do():
    env = gymnasium.make(NAME, level=LEVELS, start="random", ending={}).unwrapped
    for number, level in enumerate(LEVELS):
        env.reset(seed=number, options={"level": number})
        (world := qs.World(level)).restore(env.get_state().snapshot)
        for x, y, jump in np.random.default_rng(0).integers((-1, -1, 0), 2, (60, 3)).tolist():
            env.step([x, y, jump, 0, 0])
            world.camera.heading = world.player.yaw
            for _ in range(4):
                world.step(qs.Input.raw(80 * x, 80 * y, jump))
        assert env.get_state().snapshot == world.snapshot()


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_vector_environment_equals_separate_ones(mode):
    options = {
        "level": LEVELS,
        "start": "random",
        "max_episode_steps": 12,
        "ending": {events.Jumped: 3},
        "pictures": (4, 4),
    }
    native = gymnasium.make_vec(NAME, 4, autoreset_mode=mode, threads=2, **options)
    separate = gymnasium.make_vec(NAME, 4, "sync", {"autoreset_mode": mode}, **options)
    assert data_equivalence(native.reset(seed=7), separate.reset(seed=7), exact=True)
    steps = play(native, 100)
    for ours, theirs in zip(steps, play(separate, 100), strict=True):
        assert data_equivalence(ours[:4], theirs[:4], exact=True)
        assert data_equivalence(ours[4].get("final_obs"), theirs[4].get("final_obs"), exact=True)
    assert np.sum([step[2:4] for step in steps], axis=(0, 2)).all()
    assert {step[4]["level"][0] for step in steps} == {0, 1, 2}


def test_starts():
    envs = gymnasium.make_vec(NAME, 64, level=LEVELS, start="random")
    _, info = envs.reset(seed=0)
    assert len(np.unique(info["position"], axis=0)) > 40
    assert (np.linalg.norm(info["position"][info["level"] != 1], axis=1) > 1200).any()
    seen, rewards, terminated, _, _ = envs.step([REST] * 64)
    assert not (rewards.any() or terminated.any() or seen[:, 3].any())

    points = [[0, 0, -500], [-100, 0, 0]]
    assert (
        np.unique(envs.reset(options={"level": 0, "start": points})[1]["position"].round(), axis=0).tolist()
        == points[::-1]
    )

    (world := qs.World(LEVELS[2])).player.place((0, 0, 100))
    world.progress["coins"] = 7
    _, info = gymnasium.make_vec(NAME, 8, level=LEVELS, start=[world.snapshot()]).reset()
    assert (set(info["level"]), set(info["position"][:, 2]), set(info["coins"])) == ({2}, {100}, {0})


def test_a_state_gives_the_same_future_even_in_another_environment():
    options = {"start": "random", "max_episode_steps": 15, "ending": {events.Jumped: 4}}
    envs, other = (gymnasium.make_vec(NAME, 5, level=LEVELS, **options) for _ in range(2))
    envs.reset(seed=0)
    last = play(envs, 15)[-1]
    states, future = envs.get_state(), play(envs, 40)
    assert last[3].any()
    for each, given in ((envs, states), (other, pickle.loads(pickle.dumps(states)))):
        assert data_equivalence(each.set_state(given), (last[0], last[4]), exact=True)
        assert each.get_state() == states
        assert data_equivalence(play(each, 40), future, exact=True)

    alone = gymnasium.make(NAME, level=LEVELS[::-1]).unwrapped
    assert data_equivalence(alone.set_state(states[3])[0], last[0][3], exact=True)
    twin = copy.deepcopy(alone)
    assert data_equivalence(play(twin, 9), play(alone, 9), exact=True)


def test_copies_go_on_alike_until_their_episodes_end():
    envs = gymnasium.make_vec(NAME, 6, level=LEVELS, start="random", max_episode_steps=8, ending={})
    envs.reset(seed=0)
    before = play(envs, 5)[-1][0]
    assert envs.copy_state([1, 0], where=[0, 1])[0].tolist() == before[[1, 0, 2, 3, 4, 5]].tolist()
    envs.copy_state(2)
    steps = [envs.step([AHEAD] * 6) for _ in range(4)]
    assert [len(np.unique(step[0], axis=0)) for step in steps] == [1, 1, 1, 6]


def test_a_state_of_another_level_is_refused_and_changes_nothing():
    (env := gymnasium.make(NAME, level=lane()).unwrapped).reset()
    for level in (LEVELS[0], lane(beetle=(0, 0, -3000))):
        (other := gymnasium.make(NAME, level=level).unwrapped).reset()
        state = other.get_state()
        with pytest.raises(qs.QuarterstepError, match="level"):
            other.set_state(env.get_state())
        other.step(AHEAD)
        assert data_equivalence(other.set_state(state)[1]["position"], np.zeros(3))


def test_levels_with_the_same_behaviours_share_a_program_and_keep_their_names(monkeypatch):
    monkeypatch.setattr(program, "Translation", None)
    levels = [lane("first"), lane("second"), *map(generate_course, range(20, 25)), *map(generate_planet, range(20, 25))]
    env = gymnasium.make(NAME, level=levels)
    for number, level in enumerate(levels[:2]):
        batch = qs.Batch(level, 1, objects=True)
        batch.rollout((0, 80), ticks=80)
        assert batch.progress("stars").tolist() == [(f"{level.name} 1 (0, 0, 1500)",)]
        assert sum(episode(env, AHEAD, level=number)[0]) == 14


def test_each_picture_shows_its_own_world(opengl):
    with gymnasium.make(NAME, level=[lane(), LEVELS[1]], render_mode="rgb_array", render_size=(64, 48)) as env:
        pictures = [(env.reset(options={"level": number}), env.render())[1] for number in (0, 1, 0)]
    assert pictures[0].shape == (48, 64, 3)
    assert np.abs(pictures[0] - 1.0 * pictures[2]).mean() < 2 < 20 < np.abs(pictures[0] - 1.0 * pictures[1]).mean()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"level": []}, "empty"),
        ({"level": [3]}, "must be a Level"),
        ({"reward": 3}, "a dict or a function"),
        ({"reward": {"Died": -1}}, "qs.events.Died"),
        ({"reward": {events.Hurt(1): -1}}, "cannot count"),
        ({"reward": {"coins": "1"}}, "finite number"),
        ({"reward": lambda step: None}, "is None"),
        ({"reward": lambda step: step.positions}, "shape"),
        ({"reward": lambda step: step.health * np.nan}, "finite"),
        ({"ending": {"coins": 0}}, "above zero"),
        ({"nearby": {"enemies": 2}}, "did you mean enemy"),
        ({"nearby": {"enemy": 60, "star": 5}}, "64 objects"),
        ({"start": "anywhere"}, "start cannot be"),
        ({"start": (1, 2)}, "a point"),
        ({"pictures": {"zoom": 2}}, "key of pictures"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(qs.QuarterstepError, match=words):
        episode(gymnasium.make(NAME, **options), REST)


def test_a_misspelt_name_is_warned_of(caplog):
    gymnasium.make(NAME, reward={"coins": 1, "lives": 1, (events.Stomped, "Beetle"): 1, (events.Emitted, "coin"): 1})
    assert not caplog.text
    gymnasium.make(NAME, reward={"coin": 1, (events.Stomped, "Betle"): 1})
    assert [message.rpartition("; ")[2] for message in caplog.messages] == [
        "did you mean coins?",
        "did you mean Beetle?",
    ]
