"""The Ray engine: each pass is a Ray Data stream through pools of actors."""

import logging
import queue
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from talkover.engine.cluster import connected
from talkover.engine.config import EngineConfig
from talkover.engine.plan import Node, Pool, fit, portions, room_for
from talkover.engine.worker import Outcome, Worker

_PACKED = TypeAdapter(list[Outcome])
_STALL = 15.0  # seconds without an outcome, at the least, before a lost node is taken to be the cause


def passes(
    wanted: Sequence[Pool], worker: Callable[[Pool], Worker], count: int, config: EngineConfig
) -> Generator[tuple[Sequence[Pool], Iterator[Outcome]]]:
    """The pools and outcomes of each pass over the inputs."""
    # Ray prints its notices of dead workers where a command's results go.
    with connected(config.address, config.cpus), redirect_stdout(sys.stderr):
        for group in fit(wanted, list(_nodes().values()), count):
            with closing(_until_done(group, worker, count)) as outcomes:  # before Ray itself goes
                yield group, outcomes


def _nodes() -> dict[str, Node]:
    import ray

    found = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
    return {id: Node(r.get("CPU", 0), r.get("GPU", 0), r.get("memory", 0) / 1e9) for id, r in found.items()}


def _until_done(group: Sequence[Pool], worker: Callable[[Pool], Worker], count: int) -> Generator[Outcome]:
    """Ray holds a lost node's batches until there is room to restart its actors, which may be never.
    So once the rest is done, those batches go through each pool in turn on the nodes that are left."""
    todo = np.ones(count, bool)
    streams = [[(pool, worker(pool)) for pool in _shrunk(group)]]
    while todo.any():
        for pools in streams:
            for outcome in _stream(np.flatnonzero(todo), pools):
                if outcome.stop or (pools is streams[-1] and todo[outcome.index]):
                    todo[outcome.index] = False
                    yield outcome
        streams = [[(pool, worker(pool))] for pool in _shrunk(group)] if todo.any() else []


def _shrunk(group: Sequence[Pool]) -> list[Pool]:
    """The pools with no more workers than there is now room for."""
    while not all(rooms := [room_for(pool.needs, _nodes().values()) for pool in group]):
        logging.getLogger(__name__).warning("waiting for a node to replace those lost")
        time.sleep(_STALL)
    return [replace(pool, workers=min(pool.workers, room)) for pool, room in zip(group, rooms, strict=True)]


class _Actor:
    """A row in is a range of positions in `indices`, or a row from the pool before. A row out holds as
    many outcomes as the next pool takes at once."""

    def __init__(self, worker: Worker, indices: np.ndarray, batch: int, handed_on: int) -> None:
        self.worker, self.indices, self.batch, self.handed_on = worker, indices, batch, handed_on

    def __call__(self, block: dict[str, Any]) -> Iterator[dict[str, list[bytes]]]:
        if "outcomes" in block:
            rows = [row for packed in block["outcomes"] for row in _PACKED.validate_json(packed)]
        else:
            rows = [Outcome(index=index) for index in self.indices[block["start"][0] : block["end"][0]]]
        for at in range(0, len(rows), self.batch):
            done = self.worker(rows[at : at + self.batch])
            for start in range(0, len(done), self.handed_on):
                yield {"outcomes": [_PACKED.dump_json(done[start : start + self.handed_on])]}


def _dataset(indices: np.ndarray, pools: Sequence[tuple[Pool, Worker]]) -> Any:
    """Only input numbers go in and outcomes come out. Samples themselves stay in the run's store."""
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.ERROR)
    count = len(indices)
    sizes = [min(pool.needs.batch, -(-count // pool.workers)) for pool, _ in pools]
    # Made in the driver, since a task to read them would find every core taken by actors.
    ranges = [{"start": r.start, "end": r.stop} for r in portions(count, sizes[0], pools[0][0].workers)]
    rows: Any = ray.data.from_items(ranges, override_num_blocks=len(ranges))
    rows.context.enable_progress_bars = rows.context.print_on_execution_start = False
    rows.context.target_max_block_size = 1  # each row moves on as soon as it is made
    for (pool, worker), size, handed_on in zip(pools, sizes, [*sizes[1:], sizes[-1]], strict=True):
        rows = rows.map_batches(
            _Actor,
            fn_constructor_args=(worker, indices, size, handed_on),
            batch_size=None,
            compute=ray.data.ActorPoolStrategy(size=pool.workers, max_tasks_in_flight_per_actor=1),
            num_cpus=pool.needs.cpus,
            num_gpus=pool.needs.gpus,
        )
    return rows


def _stream(indices: np.ndarray, pools: Sequence[tuple[Pool, Worker]]) -> Iterator[Outcome]:
    """Ends early if it stalls after a node was lost."""
    rows, nodes = _dataset(indices, pools), _nodes().keys()
    arrivals: queue.Queue[Any] = queue.Queue()

    def pull() -> None:
        try:
            for batch in rows.iter_batches(batch_size=None, prefetch_batches=0):
                arrivals.put(batch["outcomes"])
            arrivals.put(None)
        except Exception as error:
            arrivals.put(error)

    puller = threading.Thread(target=pull, daemon=True)
    puller.start()
    patience, last = _STALL, time.monotonic()
    try:
        while True:
            try:
                batch = arrivals.get(timeout=1)
            except queue.Empty:
                if time.monotonic() - last > patience and nodes - _nodes().keys():
                    return
                continue
            if batch is None:
                return
            if isinstance(batch, Exception):
                raise batch
            patience, last = max(patience, 2 * (time.monotonic() - last)), time.monotonic()
            for packed in batch:
                yield from _PACKED.validate_json(packed)
    finally:
        if rows._current_executor:
            rows._current_executor.shutdown(force=True)
        puller.join(_STALL)
