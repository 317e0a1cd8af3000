"""What takes the place of the functions, scripts and models that a level folder names and does not have."""

from quarterstep.assets.mesh import Mesh
from quarterstep.errors import Source
from quarterstep.level import builtins
from quarterstep.numeric.once import once_function
from quarterstep.objects.natives import KernelNative
from quarterstep.objects.records import ExtraOp
from quarterstep.scene import geo
from quarterstep.script.instructions import Instruction, Script, make
from quarterstep.script.linker import Routine, Target
from quarterstep.script.names import List

MARKER = "a marker"  # As the name of a layout, and as the file that its nodes come from.


def missing_native(name: str) -> KernelNative:
    """A behaviour's function. It keeps the object solid if it has collision, and in a pose if it has animations."""
    return KernelNative(name, ExtraOp.STAND_IN)


def carry_on(argument: int, register: int) -> int:
    """A level script's function."""
    return register or 1


def unknown_behavior(name: str) -> Script:
    return builtins.script(name, List.DEFAULT, make("CALL_NATIVE", missing_native(name)))


def unknown_level_script(name: str) -> Script:
    return Script(name, make("NOP"), make("RETURN"))


@once_function
def marker() -> Script:
    """A small translucent gem, for an object whose model is unknown."""
    gem = Mesh.sphere(45, (0, 70, 0), detail=1).scaled((1, 1.3, 1)).colored((0.78, 0.62, 0.95, 0.75))
    steps = geo.layout(MARKER, gem).instructions
    return Script(MARKER, [Instruction(step.op, step.args, Source(MARKER)) for step in steps])


def lacks(start: Routine) -> list[str]:
    """The names of the missing functions that a behaviour reaches, itself or through what it spawns."""
    routines, names = [start], []
    for routine in routines:
        for value in (value for step in routine.steps for value in step.operands.values()):
            if isinstance(value, KernelNative) and value.op == ExtraOp.STAND_IN:
                names.append(value.__name__)
            elif isinstance(value, Target) and value.routine not in routines:
                routines.append(value.routine)
    return list(dict.fromkeys(names))
