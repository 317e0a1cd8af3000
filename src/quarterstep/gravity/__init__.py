"""Sources of "down": analytic fields, and planetoids that pull toward their own surface."""

from quarterstep.gravity.fields import Cone, Cube, Disk, Field, Parallel, Point, Ring, Segment, Wire
from quarterstep.gravity.planetoid import Planetoid

__all__ = ["Cone", "Cube", "Disk", "Field", "Parallel", "Planetoid", "Point", "Ring", "Segment", "Wire"]
