"""Powers and rides under classic rules. Saved samples depend on this file, so it must not change."""

import quarterstep as qs
from quarterstep import Mesh, library

level = qs.Level("fairground", rules="classic")
level.add(Mesh.box((14000, 200, 14000)), at=(0, -100, 0))
level.set_start((0, 0, -6000))
level.add_object(library.Flame, (0, 0, -5700), ignites=True)
level.add_object(library.WingCap, (0, 0, -3000))
level.add_object(library.Cannon, (0, 0, -2400))
level.add_object(library.Tree, (900, 0, -2400))
level.add_object(library.Thrower, (3000, 0, 0))
