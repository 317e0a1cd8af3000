"""The Gymnasium environments."""

import copy
import multiprocessing
import re
import runpy
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from support import ROOT, both_rules, floor, level_of, wall

import quarterstep as qs
import quarterstep.gym

NAME = "Quarterstep/Reach-v0"
AHEAD, REST = [0, 1, 0, 0, 0], [0] * 5


def make(*meshes, rules="free", **options):
    env = gymnasium.make(NAME, level=level_of(*meshes, rules=rules), **options)
    return env, env.reset(seed=0)[0]


def episode(env, action):
    """The rewards, and the last step's ending and info."""
    steps = [env.step(np.float32(action))]
    while not any(steps[-1][2:4]):
        steps.append(env.step(np.float32(action)))
    return [step[1] for step in steps], *steps[-1][2:]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options", [{}, {"actions": "discrete", "rays": 0, "level": ROOT / "examples" / "faulty_harbour.py"}]
)
def test_the_checker_of_gymnasium_passes(opengl, options):
    with gymnasium.make(NAME, render_mode="rgb_array", render_size=(64, 48), **options) as env:
        check_env(env.unwrapped)


@both_rules
def test_an_episode_ends_by_arriving_by_dying_or_at_the_limit(rules):
    env, seen = make(floor(), rules=rules, goal=(0, 0, 1000), max_episode_steps=30)
    assert seen[:4] == pytest.approx([0, 0, 1, 0.5])
    rewards, terminated, truncated, info = episode(env, AHEAD)
    assert (terminated, truncated, info["is_success"]) == (True, False, True)
    assert sum(rewards) == pytest.approx(1 + info["position"][2] / 1000)

    assert env.reset(options={"goal": (500, 0, 0)})[1]["goal"].tolist() == [500, 0, 0]
    rewards, terminated, truncated, info = episode(env, REST)
    assert (rewards, terminated, truncated) == ([0] * 30, False, True)

    pit = (floor(-3000, (-8000, 8000), (-8000, 8000)), {"surface": "death_plane"})
    rewards, terminated, _, info = episode(make(floor(z=(-200, 200)), pit, rules=rules, goal=(3000, 0, 0))[0], AHEAD)
    assert (rewards[-1], terminated, info["is_success"]) == (-1, True, False)


@both_rules
def test_rays_measure_the_level(rules):
    _, seen = make(floor(), wall(500), rules=rules, goal=(0, 0, -900), rays=4)
    assert seen[16:] * 2000 == pytest.approx([500, 2000, 2000, 2000, *[350.9] * 4, 2000, 120], abs=0.1)


def test_observations_are_the_same_on_any_side_of_a_planet():
    seen = []
    for start, facing, goal in (((0, 1000, 0), (0, 0, 1), (0, 0, 1000)), ((0, 0, 1000), (0, -1, 0), (0, -1000, 0))):
        level = level_of(qs.Mesh.box(2000), start=None)
        level.add_gravity(qs.gravity.Point((0, 0, 0)))
        level.set_start(start, facing=facing)
        seen.append(gymnasium.make(NAME, level=level, goal=goal).reset()[0])
    assert seen[0] == pytest.approx(seen[1], abs=1e-3)
    assert seen[0][:3] == pytest.approx([0, -0.707, 0.707], abs=1e-3)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("actions", ["continuous", "discrete"])
def test_the_vector_environment_equals_separate_ones(mode, actions):
    goals = [(0, 0, 200), (200, 0, 0), (0, 0, -900)]
    options = {"level": level_of(floor()), "goal": goals, "actions": actions, "max_episode_steps": 12}
    native = gymnasium.make_vec(NAME, 4, autoreset_mode=mode, threads=2, **options)
    separate = gymnasium.make_vec(NAME, 4, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(native, quarterstep.gym.ReachVectorEnv)
    assert data_equivalence(native.reset(seed=7), separate.reset(seed=7), exact=True)
    native.action_space.seed(0)
    endings = np.zeros(2)
    for _ in range(60):
        chosen = native.action_space.sample()
        ours, theirs = native.step(chosen), separate.step(chosen)
        assert data_equivalence(ours[:4], theirs[:4], exact=True)
        assert ours[4].keys() == theirs[4].keys()
        assert data_equivalence(ours[4].get("final_obs"), theirs[4].get("final_obs"), exact=True)
        endings += np.sum(ours[2:4], axis=1)
    assert endings.all()


def test_without_autoreset_an_ended_environment_waits_for_its_mask():
    envs = gymnasium.make_vec(NAME, 2, level=level_of(floor()), goal=(0, 0, 200), autoreset_mode="Disabled")
    envs.reset()
    while not (ended := envs.step([AHEAD, REST])[2]).any():
        pass
    with pytest.raises(qs.QuarterstepError, match="environment 0 has ended"):
        envs.step([AHEAD, REST])
    assert envs.reset(options={"reset_mask": ended})[1]["position"][0].tolist() == [0, 0, 0]


def test_each_picture_shows_its_own_character_and_the_goal(opengl):
    options = {"level": level_of(floor()), "goal": (0, 0, 900), "render_mode": "rgb_array", "render_size": (96, 64)}
    envs = gymnasium.make_vec(NAME, 2, **options)
    envs.reset()
    for _ in range(6):
        envs.step([AHEAD, REST])
    near, far = pictures = np.array(envs.render())
    envs.close()
    assert (pictures.shape, pictures.dtype) == ((2, 64, 96, 3), np.uint8)
    pink = [((each[..., 0] > each[..., 1] + 40.0) & (each[..., 2] > each[..., 1])).sum() for each in (near, far)]
    assert pink[0] > pink[1] > 10


def test_pictures_leave_out_the_objects_that_are_not_simulated(opengl):
    (with_coin := level_of(floor())).add_object(qs.library.Coin, (150, 0, 100))
    pictures = []
    for level in (level_of(floor()), with_coin):
        with gymnasium.make(NAME, level=level, goal=(0, 0, 900), render_mode="rgb_array", render_size=(96, 64)) as env:
            env.reset()
            pictures.append(env.render().astype(int))
    assert np.abs(pictures[0] - pictures[1])[:, :40].max() < 10


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork")
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("is_inherited", [False, True])
def test_a_forked_worker_is_refused_a_picture_after_its_parent_has_drawn_one(opengl, is_inherited):
    options = {"level": level_of(floor()), "goal": (0, 0, 900), "render_mode": "rgb_array", "render_size": (32, 32)}

    def worker():
        with env if is_inherited else gymnasium.make(NAME, **options) as own:
            own.reset()
            with pytest.raises(qs.QuarterstepError, match=r"forked process cannot render(.|\n)*spawn"):
                own.render()

    with gymnasium.make(NAME, **options) as env:
        env.reset()
        before = env.render()
        (child := multiprocessing.get_context("fork").Process(target=worker, daemon=True)).start()
        child.join(300)
        assert child.exitcode == 0
        assert env.render().shape == before.shape
        if not is_inherited:
            envs = gymnasium.make_vec(NAME, 1, "async", {"context": "fork"}, **options)
            envs.reset()
            with pytest.raises(qs.QuarterstepError, match="forked process cannot render"):
                envs.render()
            envs.close(terminate=True)


@pytest.mark.parametrize("count", [None, 3])
@pytest.mark.parametrize(("name", "keyword"), [(NAME, "goal"), ("Quarterstep/World-v0", "start")])
def test_setting_np_random_decides_the_episodes(name, keyword, count):
    options = {"level": level_of(floor()), keyword: [(x, 0, 900) for x in range(1000)]}
    env = gymnasium.make_vec(name, count, **options) if count else gymnasium.make(name, **options)

    def episodes(generator):
        env.np_random = generator
        return np.array([env.reset()[1].get("goal", env.reset()[1]["position"]) for _ in range(4)]).tolist()

    first = episodes(np.random.default_rng(1))
    env.reset(seed=5)
    assert episodes(np.random.default_rng(1)) == first != episodes(np.random.default_rng(2))
    assert len(np.unique(np.reshape(first, (-1, 3)), axis=0)) > 3
    if not count:
        saved = copy.deepcopy(env.np_random)
        assert episodes(env.np_random) == episodes(saved)


def test_results_are_those_of_the_first_release():
    envs = gymnasium.make_vec(NAME, 4, level=level_of(floor(), wall(500), rules="classic"), max_episode_steps=9)
    goals = envs.reset(seed=3)[1]["goal"]
    steps = [envs.step([[0.3, 1, step % 5 - 3, 0, 0]] * 4) for step in range(30)]
    sums = [goals.sum(), sum(step[0].sum(dtype=float) for step in steps), sum(step[1].sum() for step in steps)]
    assert sums == pytest.approx([1227.07209, 1334.105307, 2.40119233], rel=1e-6)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"goal": (1, 2)}, "goal"), ({"actions": "keys"}, "actions"), ({"radius": 9000}, "nowhere for a goal")],
)
def test_bad_options(options, words):
    with pytest.raises(qs.QuarterstepError, match=words):
        make(floor(), **options)


@pytest.mark.parametrize("action", [[0, 1], [np.nan, 0, 0, 0, 0], "left"])
def test_bad_actions(action):
    with pytest.raises(qs.QuarterstepError, match="actions"):
        make(floor(), goal=(0, 0, 900))[0].unwrapped.step(action)


def test_without_gymnasium(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(ImportError, match="pip install gymnasium"):
        runpy.run_path(quarterstep.gym.__file__)


def test_the_example_learns():
    chance, learnt = runpy.run_path(str(ROOT / "examples" / "learning" / "reach_goals.py"))["learn"]()
    assert learnt > chance + 0.4


def test_the_code_of_the_page_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "learning.md").read_text("utf-8"), re.DOTALL)
    exec("".join(blocks), scope := {})
    assert scope["observations"].shape == (len(scope["rewards"]), len(scope["observation"]))


def test_an_unknown_option_of_reset_is_warned_of(caplog):
    env, _ = make(floor())
    env.reset(options={"goal": (0, 0, 500)})
    assert not caplog.text
    for each in (env, gymnasium.make_vec(NAME, 2, level=level_of(floor()))):
        each.reset(options={"gaol": (0, 0, 500)})
    assert ["no option 'gaol'" in message for message in caplog.messages] == [True, True]
