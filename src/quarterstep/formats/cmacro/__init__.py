"""A reader for the C source in which classic levels are written: arrays of macro calls.

It never assembles bytes. A macro that the source does not define stays a `Call`, to be understood by name, and a name
stays a `Name` until something asks for its value.
"""

from quarterstep.formats.cmacro.declarations import Declaration, Unit
from quarterstep.formats.cmacro.expressions import Call, Group, Name, Node, Operation, evaluate

__all__ = ["Call", "Declaration", "Group", "Name", "Node", "Operation", "Unit", "evaluate"]
