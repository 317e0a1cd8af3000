"""Runs small behaviours in Python, compiled and in a batch. All of one file are in one level, and so compile once."""

import runpy
import textwrap

import quarterstep as qs
from quarterstep.world.compiled.program import program_of

HEAD = """
import quarterstep as qs


class Case(qs.Behavior):
    on = qs.field(False)
    a = qs.field(0)
    b = qs.field(0)
    c = qs.field(0)
    out = qs.field(None)

    def run(self, world):
        if self.on:
            self.out = self.body(world, self.a, self.b, self.c)

    script = qs.op.loop(run)
"""


class Cases:
    """`bodies` has, by a name, the body of a method of `world`, `a`, `b` and `c`. `shared` is put before them."""

    def __init__(self, folder, bodies, shared="", level=None):
        self.path = folder / "cases.py"
        text = HEAD + textwrap.dedent(shared)
        for name, body in bodies.items():
            text += f"\n\nclass {name}(Case):\n    def body(self, world, a, b, c):\n"
            text += textwrap.indent(textwrap.dedent(body).strip("\n"), " " * 8)
        self.path.write_text(text + "\n")
        self.lines = text.splitlines()
        self.names = runpy.run_path(str(self.path))
        self.level = level or qs.Level("cases")
        self.level.add(qs.Mesh.box((9000, 200, 9000)), at=(0, -100, 0))
        self.level.set_start((0, 0, -900))
        for number, name in enumerate(bodies):
            self.level.add_object(self.names[name], (10 * number, 0, 0))
        self.python = qs.World(self.level)
        self.compiled = qs.World(self.level, compiled=True)
        self.refusals = {each.name: each for each in program_of(self.compiled._state).refusals.values()}
        self.batch = None if self.refusals else qs.Batch(self.level, 2, objects=True)
        self.python.step()
        self._first = self.python.snapshot()

    def start(self, name, a=0, b=0, c=0):
        self.python.restore(self._first)
        thing = self.python.object(name)
        thing.on, thing.a, thing.b, thing.c = True, a, b, c
        return self.python.snapshot()

    def outcomes(self, name, *values):
        """What one tick comes to on each path: the objects as text, or the line and the type of an error."""
        start = self.start(name, *values)

        def in_world(world):
            world.restore(start)
            world.step()
            return world

        def in_batch():
            self.batch.restore(start)
            self.batch.step((0, 0))
            self.python.restore(self.batch.snapshot(1))
            return self.python

        runs = lambda: in_world(self.python), lambda: in_world(self.compiled), in_batch
        return [self._outcome(name, run) for run in runs]

    def _outcome(self, name, run):
        try:
            world = run()
        except qs.QuarterstepError as error:
            return "error", str(error.where), error.message.partition(":")[0]
        things = [thing for thing in world.objects if thing.name == name or not isinstance(thing, self.names["Case"])]
        described = [(thing.name, thing.position, thing.yaw, thing.action, *fields_of(thing)) for thing in things]
        return "done", repr(described), repr(dict(world.progress)), world.player.position, world.random()


def fields_of(thing):
    return [getattr(thing, name, None) for name in ("out", "a", "b", "c")]
