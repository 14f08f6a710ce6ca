"""A whole config file. The keys are described in docs/configuration.md."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter
from typing import Annotated

from msgspec import Meta

from tingfeng.errors import TingfengError
from tingfeng.worker.config.kafka import KafkaConfig, Section
from tingfeng.worker.config.routes import RouteConfig


class HttpConfig(Section, frozen=True, kw_only=True):
    listen: str = "127.0.0.1:9464"

    def __post_init__(self) -> None:
        port = self.listen.rpartition(":")[2]
        if not (port.isdecimal() and int(port) < 65536):
            raise ValueError('`listen` must be a host and a port, such as "127.0.0.1:9464"')

    @property
    def address(self) -> tuple[str, int]:
        host, _, port = self.listen.rpartition(":")
        return host.strip("[]") or "127.0.0.1", int(port)


class HealthConfig(Section, frozen=True, kw_only=True):
    stall_seconds: Annotated[float, Meta(ge=1)] = 60
    give_up_seconds: Annotated[float, Meta(ge=1)] = 120
    pause_after_bad_records: Annotated[int, Meta(ge=0)] = 1000


class Config(Section, frozen=True, kw_only=True):
    kafka: KafkaConfig = KafkaConfig()
    http: HttpConfig = HttpConfig()
    health: HealthConfig = HealthConfig()
    routes: Annotated[tuple[RouteConfig, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        for name, count in Counter(route.name for route in self.routes).items():
            if count > 1:
                raise ValueError(f"two routes are named {name!r}; give each its own name")

    @property
    def inputs(self) -> list[str]:
        return sorted({topic for route in self.routes for topic in route.input})

    @property
    def outputs(self) -> list[str]:
        return sorted({topic for route in self.routes for topic in written_by(route)})

    def routes_named(self, name: str | None) -> list[RouteConfig]:
        """The route of that name, or all of them for None."""
        routes = [route for route in self.routes if name in (None, route.name)]
        if not routes:
            choices = ", ".join(route.name for route in self.routes)
            raise TingfengError(f"no route is named {name!r}; choose from: {choices}")
        return routes

    def refuse_feedback(self) -> None:
        """Raise if a route's records come back to it, directly or through other routes."""
        flow: TopologicalSorter[str] = TopologicalSorter()
        for route in self.routes:
            for topic in written_by(route):
                flow.add(topic, *route.input)
        try:
            flow.prepare()
        except CycleError as cycle:
            raise TingfengError(
                f"a route feeds its own input ({' -> '.join(cycle.args[1])}), so its records would circle "
                "for ever; write to another topic"
            ) from None


def written_by(route: RouteConfig) -> list[str]:
    return [route.output, route.dead_letter_topic, *(alert.topic for alert in route.alerts)]
