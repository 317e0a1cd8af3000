"""`Served`: a behaviour that may ask more of the world than a game's can."""

from quarterstep.behavior import Behavior
from quarterstep.objects.table import ObjectTable
from quarterstep.world.services import Services


class Served(Behavior, abstract=True):
    _table: ObjectTable[Services]

    @property
    def _services(self) -> Services:
        return self._table.host
