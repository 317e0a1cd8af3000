"""The compiler and its cache."""

import os
import subprocess
import sys

import numpy as np
import pytest
from support import floor, interpret_ticks, level_of, random_inputs

import quarterstep as qs
from quarterstep.character.commands import command
from quarterstep.character.tick import tick
from quarterstep.collision.classic.queries import find_floor
from quarterstep.numeric import cache, linker, workers
from quarterstep.numeric.kernels import Entry, inlined, kernel, outlined, wide_kernel
from quarterstep.numeric.portable import cube, sine
from quarterstep.numeric.records import Int, address_of

MAIN = """
from quarterstep.numeric.kernels import Entry, kernel
from callee import scaled

@Entry
@kernel
def answer(value: float) -> float:
    return scaled(value)

print(answer.call(1))
"""
CALLEE = """
from quarterstep.numeric.kernels import kernel
from constants import OFFSET, TABLE

@kernel
def scaled(value: float) -> float:
    return value * 2.0 + OFFSET + TABLE[1]
"""
CONSTANTS = "import numpy as np\nOFFSET = np.float32(10)\nTABLE = np.array([0, 100], np.float32)\n"


@pytest.fixture
def project(tmp_path):
    """Runs a small kernel in a new process; gives its answer, and whether it was compiled."""
    for name, text in (("main", MAIN), ("callee", CALLEE), ("constants", CONSTANTS)):
        (tmp_path / f"{name}.py").write_text(text)

    def run(**changes):
        environment = os.environ | {"QUARTERSTEP_CACHE": str(tmp_path / "cache"), "TMPDIR": str(tmp_path)} | changes
        done = subprocess.run(
            [sys.executable, "-B", tmp_path / "main.py"], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return float(done.stdout), "Compiling the engine" in done.stderr

    return run


def test_a_changed_kernel_is_never_served_stale(project, tmp_path):
    assert [project(), project()] == [(112, True), (112, False)]
    for name, old, new, answer in (
        ("callee", "2.0", "3.0", 113),
        ("constants", "(10)", "(20)", 123),
        ("constants", "100", "200", 223),
    ):
        path = tmp_path / f"{name}.py"
        written = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(written.st_atime_ns, written.st_mtime_ns))
        assert project() == (answer, True)


def test_a_damaged_cache_is_compiled_again(project, tmp_path):
    project()
    (file,) = (tmp_path / "cache").glob("*.bin")
    file.write_bytes(file.read_bytes()[:-40])
    assert [project(), project()] == [(112, True), (112, False)]


def test_without_a_usable_home_the_cache_is_in_the_temporary_folder(project):
    assert [project(QUARTERSTEP_CACHE=f"{os.devnull}/cache") for _ in range(2)] == [(112, True), (112, False)]


def test_the_compiler_can_be_switched_off(project):
    assert project(NUMBA_DISABLE_JIT="1") == (112, False)


def test_importing_compiles_nothing_and_loads_no_window_library():
    code = "import quarterstep, sys; print(sorted({'numba', 'pygame', 'moderngl'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_a_warm_start_needs_no_numba():
    code = (
        "import quarterstep as qs, sys; qs.World(qs.load('playground')).step(qs.Input()); print('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


@Entry
@kernel
def mixed(whole: int, pair: tuple[float, tuple[int, bool]], index: int) -> tuple[bool, tuple[float, int]]:
    value, (other, flag) = pair
    return not flag, (value, (whole, other)[index])


def test_python_calls_an_entry_with_any_kind_of_number():
    assert mixed.call(-1, (-1, (1 << 62, [])), 1) == (True, (-1.0, 1 << 62))
    assert mixed.call(np.int16(-1), (np.float64(0.1), (True, np.True_)), 0.0) == (False, (float(np.float32(0.1)), -1))


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ((1, (1, (1, 1))), TypeError),
        ((None, (1, (1, 1)), 0), TypeError),
        ((1, (None, (1, 1)), 0), TypeError),
        ((1, (1, (1, 1, 1)), 0), TypeError),
        ((1 << 63, (1, (1, 1)), 0), OverflowError),
        ((1, (1, (1, np.zeros(2))), 0), ValueError),
        ((1, (1, (1, 1)), 2), IndexError),
    ],
)
def test_a_wrong_call_of_an_entry_raises(arguments, error):
    with pytest.raises(error):
        mixed.call(*arguments)


def test_workers_compile_the_engine_and_leave_the_rest_to_their_parent(monkeypatch):
    processor = linker.own_processor()
    keys = cache.fingerprints([cube.kernel, sine.kernel, mixed.kernel], linker.toolchain(processor))
    keys[sine.kernel] = "as its source was before an edit"
    here = []
    monkeypatch.setattr(workers, "_carry_out", lambda root, *_: here.append(root) or b"made here")
    with workers.Workers(2, keys, processor) as pool:
        parts = [pool.lower(cube.kernel, index) for index in range(len(cache.closure(cube.kernel)))]
        assert cache.wrapper_name_of(cube.kernel).encode() in pool.link(cube.kernel, parts).result()
        assert [pool.lower(entry.kernel, 0).result() for entry in (sine, mixed)] == [b"made here"] * 2
        for process in pool._processes:
            process.kill()
        assert pool.lower(cube.kernel, 0).result() == b"made here"
    assert here == [sine.kernel, mixed.kernel, cube.kernel]


def test_literals_have_the_kernels_precision():
    def tenth(value: float) -> float:
        return value * 0.1

    assert (type(kernel(tenth)(3)), kernel(tenth)(3)) == (np.float32, np.float32(3) * np.float32(0.1))
    assert (type(wide_kernel(tenth)(3)), wide_kernel(tenth)(3)) == (np.float64, 3 * 0.1)


def test_interpreted_rows_are_bounds_checked():
    numbers = np.arange(3, dtype=np.int32)
    assert Int.at(address_of(numbers), 2).value == 2
    for index in (-1, 3):
        with pytest.raises(IndexError):
            Int.at(address_of(numbers), index)


def test_interpreted_scratch_space_lasts_however_much_more_is_taken():
    address, row = Int.stack(), Int.at(Int.stack(), 0)
    Int.at(address, 0).value, row.value = 1, 2
    for _ in range(100):
        Int.at(Int.stack(), 0).value = 3
    assert (Int.at(address, 0).value, row.value) == (1, 2)


def float64_arithmetic(declared):
    from numba.core import ir, types

    from quarterstep.numeric.compiler import lowered

    state = lowered(declared)

    def widens(statement):
        """By arithmetic, or where two branches join."""
        value = statement.value
        if isinstance(value, ir.Var):
            return state.typemap[value.name] != types.float64
        return getattr(value, "op", "") in ("binop", "inplace_binop")

    return [
        f"{declared.function.__name__}:{statement.loc.line}"
        for block in state.func_ir.blocks.values()
        for statement in block.find_insts(ir.Assign)
        if state.typemap[statement.target.name] == types.float64 and widens(statement)
    ]


def test_no_float32_kernel_computes_in_float64():
    @kernel
    def stray(value: float, count: int) -> float:
        return value * count

    @kernel
    def joined(value: float, count: int) -> float:
        if not count:
            value = count
        for _ in range(count):  # Python 3.12 would otherwise give each branch a `return` of its own.
            pass
        return value

    assert float64_arithmetic(stray.kernel)
    assert float64_arithmetic(joined.kernel)
    narrow = {k for root in (tick, command, find_floor) for k in cache.closure(root.kernel) if k.real is np.float32}
    assert len(narrow) > 200
    assert [place for declared in narrow for place in float64_arithmetic(declared)] == []


@pytest.mark.parametrize(("mark", "attribute"), [(inlined, b"alwaysinline"), (outlined, b"noinline")])
def test_a_kernel_is_marked_for_inlining_even_if_it_brings_helpers(mark, attribute):
    from llvmlite.binding import parse_bitcode

    from quarterstep.numeric.compiler import bitcode

    @mark
    @wide_kernel
    def wrapped(value: float) -> float:
        return value % 3.0

    module = parse_bitcode(bitcode(wrapped.kernel))
    module.verify()
    marked = [each.name for each in module.functions if attribute in b" ".join(each.attributes).split()]
    assert marked == [cache.part_name_of(wrapped.kernel)]


def planet():
    level = level_of((qs.Mesh.sphere(600, detail=4) + qs.Mesh.box(800), {"gravity": "surface"}), start=None)
    level.add_water((0, 0, 700), radius=500)
    return level


@pytest.mark.parametrize(
    "make",
    [
        lambda: qs.load("playground"),
        lambda: level_of(floor(), qs.Mesh.box(600, (0, 0, 500)).rotated((1, 2, 0), 20)),
        planet,
    ],
    ids=["classic", "free", "planet"],
)
def test_interpreted_ticks_give_the_same_bits(make, monkeypatch):
    world, inputs = qs.World(make()), random_inputs(5, 250)
    start, compiled = world.snapshot(), [(world.step(held), world.snapshot()) for held in inputs]
    world.restore(start)
    interpret_ticks(monkeypatch)
    for number, (held, expected) in enumerate(zip(inputs, compiled, strict=True)):
        assert (world.step(held), world.snapshot()._encode()) == (expected[0], expected[1]._encode()), number
