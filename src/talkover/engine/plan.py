"""Fitting stages onto the machines there are."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from talkover.config import Config
from talkover.errors import TalkoverError
from talkover.stage import Hardware

_PORTION = 8  # batches, unless that would make too many portions
_MAX_PORTIONS = 4000  # about; the driver keeps a record of each


class Resources(Config):
    cpus: float | None = Field(None, gt=0)
    """Cores a worker. Unset: up to 8 for an embedded language model, and 1 for the rest."""
    gpus: float = Field(0, ge=0, le=1)
    """The share of a GPU that a worker takes. Above 0, its models run on CUDA."""
    memory: float | None = Field(None, gt=0)
    """GB a worker needs, which limits how many are started. Unset: 5 for an embedded language model, 2
    for the rest."""
    workers: int | None = Field(None, ge=1)
    """Unset: as many as fit, or one for an endpoint."""
    batch: int | None = Field(None, ge=1)
    """Samples that a worker takes at once, and the most that a crash makes it repeat."""


@dataclass(frozen=True)
class Needs:
    """A stage's `Resources`, with its defaults filled in."""

    cpus: float = 1
    gpus: float = 0
    memory: float = 2
    workers: int | None = None
    batch: int = 1

    @property
    def hardware(self) -> Hardware:
        return Hardware(threads=max(1, int(self.cpus)), device="cuda" if self.gpus else "cpu")


def local_cores() -> int:
    return os.process_cpu_count() or 1


@dataclass(frozen=True)
class Node:
    cpus: float
    gpus: float
    memory: float

    def __str__(self) -> str:
        return f"{self.cpus:g} CPU, {self.gpus:g} GPU and {self.memory:.0f} GB"

    def holds(self, needs: Needs) -> int:
        """How many such workers. Memory is an estimate, so it never refuses the first."""
        by_gpus = self.gpus / needs.gpus if needs.gpus else float("inf")
        return int(min(self.cpus / needs.cpus, by_gpus, max(1, self.memory / needs.memory)) + 1e-9)


def room_for(needs: Needs, nodes: Iterable[Node]) -> int:
    """How many such workers these nodes hold."""
    return sum(node.holds(needs) for node in nodes)


@dataclass(frozen=True)
class Pool:
    """Workers that take samples through the first `end` steps, of which the earlier ones are stored."""

    name: str
    end: int
    needs: Needs
    workers: int = 0


def pools(needs: Sequence[tuple[str, Needs | None]]) -> list[Pool]:
    """A stage with no needs joins its neighbour, and neighbours with equal needs share workers."""
    found: list[Pool] = []
    for end, (name, need) in enumerate(needs, 1):
        if need and not (found and found[-1].needs == need):
            found.append(Pool(name, end, need))
        elif found:
            last = found.pop()
            found.append(Pool(f"{last.name}, {name}" if need else last.name, end, last.needs))
    return found or [Pool(needs[-1][0], len(needs), Needs(batch=64))]


def fit(wanted: Sequence[Pool], nodes: Sequence[Node], inputs: int) -> list[list[Pool]]:
    """Pools that fit on the cluster together run as one stream, and the others take turns.

    Ray would wait for ever for a worker that has no room, so one that could never fit is refused here.
    """
    groups: list[list[Pool]] = []
    free: list[Node] = []
    for pool in wanted:
        room = room_for(pool.needs, nodes)
        if room < (pool.needs.workers or 1):
            wants = Node(pool.needs.cpus, pool.needs.gpus, pool.needs.memory)
            raise TalkoverError(
                f"engine.{pool.name.split(',')[0]}: {pool.needs.workers or 1} worker(s) of {wants} do not "
                f"fit; the cluster has room for {room}, on {len(nodes)} node(s) of up to "
                f"{max(nodes, key=lambda node: node.cpus)}"
            )
        workers = min(pool.needs.workers or room, inputs)
        sized = replace(pool, workers=workers)
        # Ray spreads workers as it likes, so only a stream that leaves slack on every node is sure to start.
        if groups and pool.needs.workers and room_for(pool.needs, free) >= workers:
            groups[-1].append(sized)
        else:
            groups.append([sized])
            free = list(nodes)
        free = [_after(node, pool.needs, min(workers, node.holds(pool.needs))) for node in free]
    return groups


def _after(node: Node, needs: Needs, workers: int) -> Node:
    return Node(
        node.cpus - workers * needs.cpus,
        node.gpus - workers * needs.gpus,
        node.memory - workers * needs.memory,
    )


def portions(count: int, batch: int, workers: int) -> Iterator[range]:
    """The inputs in whole batches, as they are handed out. A worker waits up to a quarter of a second for
    each, so they start large. They shrink to one batch, so that the workers finish together."""
    most, start = max(_PORTION, count // (batch * _MAX_PORTIONS)), 0
    while start < count:
        batches = max(1, min(most, (count - start) // (4 * workers * batch)))
        yield range(start, min(count, start := start + batches * batch))
