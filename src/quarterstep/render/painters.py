"""The types of display list that have a painter of their own."""

from collections.abc import Callable
from typing import Any

from quarterstep.assets.display_list import Painted
from quarterstep.assets.rig import PosedRig
from quarterstep.render.display_lists import ListPainter
from quarterstep.render.painting import Painter
from quarterstep.render.skins import SkinPainter

# A painter is made from the OpenGL context when it is first needed, and is let go when the area changes.
PAINTERS: dict[type, Callable[[Any], Painter]] = {Painted: ListPainter, PosedRig: SkinPainter}
