"""`Helper`: the little jobs that compiled code leaves to Python, and that no public method does."""

from abc import ABC, abstractmethod
from typing import Any

from quarterstep.errors import Source
from quarterstep.objects.object import Object
from quarterstep.world import areas, requests
from quarterstep.world.player import Body
from quarterstep.world.state import State


class Helper(ABC):
    """The twins' `real` paths start here, and `BRIDGE` stands for this."""

    state: State

    @abstractmethod
    def author(self) -> tuple[Source, str]:
        """The line that is running, and the name of its method."""

    @property
    def itself(self) -> "Helper":
        return self

    @property
    def world(self) -> Any:
        return self.state.world

    @property
    def actor(self) -> Body:
        return Body(self.state.character)

    def meet(self, request: int) -> None:
        requests.meet(self.state, request)

    def spawn_in_python(self, behavior: Any, at: Any, *, yaw: float, name: str, **fields: Any) -> Object:
        return areas.spawn(self.state, behavior, at, yaw, name, fields)

    def serve_spawn(self, request: int) -> None:
        self.state.objects.serve(request, self.author()[0])

    def name_row(self, row: int, name: object) -> None:
        self.state.objects.give_name(row, str(name))

    def is_gone(self, origin: int) -> bool:
        return bool(self.state.objects.host.is_gone(origin))

    def animate(self, row: int, index: int) -> None:
        self.state.objects.animate(row, index)

    def progress_of(self, name: str, default: object) -> object:
        return self.state.values.progress.get(name, default)

    def gravity_source(self, field: int, planetoid: int) -> object:
        return self.state.character.sources.source(field, planetoid)

    def object_named(self, name: str) -> Object:
        return self.world.object(name)

    def empty_event_buffer(self) -> None:
        self.state.empty_event_buffer()
