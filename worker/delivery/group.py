"""What a worker must know of its group before it reads: who else is in it, and what its commits leave out.

Members share a topic's partitions, so two that read it through different routes each label only a part. Each
member therefore lists digests of its routes in its client id, which the others can read.
"""

import logging
import re
from collections.abc import Iterator
from hashlib import blake2b

from tingfeng.errors import TingfengError
from tingfeng.worker.clients.interface import LATEST, Cluster, Member
from tingfeng.worker.clients.options import CLIENT_ID, SESSION_TIMEOUT_MS
from tingfeng.worker.config.routes import RouteConfig
from tingfeng.worker.config.settings import Config
from tingfeng.worker.delivery.progress import Progress, read_progress
from tingfeng.worker.faults import PassingFault

log = logging.getLogger("tingfeng.delivery")

LISTED_PARTITIONS = 8


class Group:
    def __init__(self, config: Config, cluster: Cluster) -> None:
        self._config = config
        self.cluster = cluster
        self.name = config.kafka.group
        self._has_stepped_back = False
        self.routes = {
            topic: tuple(_route_digest(route) for route in config.routes if topic in route.input)
            for topic in config.inputs
        }
        """Their digests, by input topic."""
        self.client_id = CLIENT_ID + "".join(
            f"-{_digest(topic)}.{'.'.join(routes)}" for topic, routes in self.routes.items()
        )

    def review(self) -> list[str]:
        """Raise if this worker may not join. Otherwise return what its operator should know."""
        partitions = [each for topic in self._config.inputs for each in self.cluster.partitions(topic)]
        progress = read_progress(self.cluster, self.name, partitions)
        warnings = [*self._compare_with_members(joined=False), *progress.void.values()]
        return warnings + [text for route in self._config.routes for text in self._backlog(route, progress)]

    def confirm(self) -> None:
        """Call on joining, since a member with other routes may have come at the same moment."""
        self._compare_with_members(joined=True)

    def _compare_with_members(self, *, joined: bool) -> list[str]:
        """Routes may be added or removed in a rolling change. Routes that differ both ways are refused."""
        warnings = set()
        for member in self._members():
            listed = dict(re.findall(r"-([\da-f]{8})\.([\da-f.]+)", member.client_id))
            for topic, routes in self.routes.items():
                ours = set(routes)
                theirs = set(listed[_digest(topic)].split(".")) if _digest(topic) in listed else ours
                if ours == theirs:
                    continue
                clash = (
                    f"group {self.name!r} has a worker on {member.host.lstrip('/')} that reads "
                    f"topic {topic!r} through other routes"
                )
                if ours < theirs or theirs < ours:
                    warnings.add(f"{clash}. Until all have one config, a route that some lack skips records")
                elif joined and self.client_id < member.client_id and not self._has_stepped_back:
                    self._has_stepped_back = True  # Of two that came together, one lets the other give up.
                    raise PassingFault(clash)
                else:
                    raise TingfengError(
                        f"{clash}, so each config would label only a part of it. Give this one its own "
                        "`kafka.group`. If it replaces the other, stop those workers first; one that was "
                        f"killed counts for {SESSION_TIMEOUT_MS // 1000} s more"
                    )
        return sorted(warnings)

    def _members(self) -> list[Member]:
        """A managed cluster may not tell, and that must not keep a worker from its work."""
        try:
            return self.cluster.members(self.name)
        except PassingFault as fault:
            log.warning("%s, so another config in the group would go unnoticed", fault)
            return []

    def _backlog(self, route: RouteConfig, progress: Progress) -> Iterator[str]:
        """Say so if the group has passed records for which this route's output has no result."""
        passed = {each: at for each, at in progress.offsets.items() if at and each.topic in route.input}
        digest = _route_digest(route)
        skipped = {
            each: at
            for each, at in passed.items()
            if digest not in (progress.stamps[each].routes or [digest])
        }
        cause = f"is new to group {self.name!r}"
        if passed and not skipped and not self._written(route.output):
            if self._written(route.dead_letter_topic) >= sum(passed.values()):
                return
            skipped, cause = passed, f"is new, or its output {route.output!r} was deleted: that has no result"
        if skipped:
            starts = ", ".join(
                f"{each} at {at:,}" for each, at in sorted(skipped.items())[:LISTED_PARTITIONS]
            )
            more = ", and so on" if len(skipped) > LISTED_PARTITIONS else ""
            yield (
                f"route {route.name!r} {cause}. It starts where the group is ({starts}{more}). To label the "
                "records before, run a copy of the config with only this route and a new `kafka.group`, "
                "until it has caught up"
            )

    def _written(self, topic: str) -> int:
        led = [each for each, has_leader in self.cluster.partitions(topic).items() if has_leader]
        return sum(self.cluster.offsets(led, LATEST).values())


def _route_digest(route: RouteConfig) -> str:
    """A route stays the same one through a change of model or rules."""
    return _digest(f"{route.name}\0{route.output}")


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=4).hexdigest()
