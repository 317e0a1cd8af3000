"""What builds collision and gravity gives the same bits whatever the processor and its libraries."""

import hashlib
import math
import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from support import ROOT

import quarterstep as qs
from quarterstep.numeric import angles, portable
from quarterstep.numeric.portable_arrays import cosines, inverse, multiply_adds, product, sines

SHAPES_HASH = "9a9e4f655aa203d3"

# Each makes NumPy, OpenBLAS or glibc take the code for an older processor. Elsewhere it does nothing.
OLDER_PROCESSOR = {
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX2 FMA3 AVX512F AVX512_SKX AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Nehalem",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2",
}


def shapes_hash():
    comb = [(0.1 * x, 0.3 * x + 0.7 * (x % 3 == 1)) for x in range(20)]
    meshes = [
        qs.Mesh.sphere(500, detail=4).lumpy(40, 300),
        qs.Mesh.torus(900, 200, detail=29),
        qs.Mesh.capsule(200, 700, detail=31),
        qs.Mesh.cylinder(300, 400, sides=37),
        qs.Mesh.prism([*comb, (3, -1)], 0, 100),
        qs.load_mesh(ROOT / "examples" / "blender" / "level.glb"),
    ]
    digest = hashlib.sha256()
    for mesh in meshes:
        digest.update(mesh.triangles.astype("<f8").tobytes())
    for turn in range(200):
        digest.update(qs.Mesh.box(100).rotated((1, 2, turn), 17.3 * turn).triangles.astype("<f8").tobytes())
    return digest.hexdigest()[:16]


def test_shapes_have_pinned_bits():
    assert shapes_hash() == SHAPES_HASH


def test_shapes_are_the_same_on_an_older_processor_and_compile_nothing():
    program = "import sys, test_portable_arrays as test; print(test.shapes_hash(), 'numba' in sys.modules)"
    path = os.pathsep.join(map(str, (ROOT / "tests" / "numeric", *sys.path)))
    environment = os.environ | OLDER_PROCESSOR | {"PYTHONPATH": path}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split() == [SHAPES_HASH, "False"]


def test_arrays_give_the_bits_of_the_entries():
    radians = np.append(np.random.default_rng(0).uniform(-20, 20, 2000), [0.0, -0.0, math.pi, 1e6, -1e300])
    for many, one in ((sines, portable.sine), (cosines, portable.cosine)):
        assert many(radians).tobytes() == np.array([one.call(angle) for angle in radians]).tobytes()
        assert [many(np.ones(shape)).shape for shape in ((), (0,), (1,), (2, 3))] == [(), (0,), (1,), (2, 3)]


def test_a_multiply_add_rounds_once():
    a, b, c = np.random.default_rng(0).normal(size=(3, 500))
    c[::2] = -(a * b)[::2]
    exact = [float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(a, b, c, strict=True)]
    assert multiply_adds(a, b, c).tolist() == exact


def test_products_and_inverses():
    first, second = np.random.default_rng(0).normal(size=(2, 20, 4, 4))
    assert product(first, second) == pytest.approx(first @ second)
    for matrix in (*first, np.eye(4)[::-1]):
        assert inverse(matrix) == pytest.approx(np.linalg.inv(matrix))


@pytest.mark.parametrize("error", [1 - 1e-13, 1 + 1e-13])
def test_the_angle_tables_would_be_the_same_with_a_far_worse_library(error):
    """They come from the system's `sin` and `atan`, but no entry is near to rounding the other way."""
    table = np.float32([math.sin(math.tau * step / 4096) * error for step in range(4096)])
    assert np.flatnonzero(table != angles._SINES).tolist() == [2048]  # Which is set to zero.
    arctangents = [round(math.atan(step / 1024) * error * angles.HALF_TURN / math.pi) for step in range(1025)]
    assert arctangents == angles._ARCTANGENTS.tolist()


@pytest.mark.parametrize("shape", [(), (1,), (1, 1), (2,)])
def test_results_have_the_shape_of_their_arguments(shape):
    ones = np.ones(shape)
    assert (multiply_adds(ones, ones, ones).shape, sines(ones).shape, cosines(ones).shape) == (shape,) * 3
