"""The Beam engine, for Dataflow, Flink or Spark: the same workers, in one pipeline."""

from collections.abc import Callable, Generator, Iterator, Sequence

from talkover.engine.config import EngineConfig
from talkover.engine.plan import Pool
from talkover.engine.worker import Outcome, Worker
from talkover.errors import TalkoverError
from talkover.hashing import digest

try:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions
except ImportError:
    raise TalkoverError("engine.name=beam needs Talkover's `beam` extra") from None


def passes(
    wanted: Sequence[Pool], worker: Callable[[Pool], Worker], count: int, config: EngineConfig
) -> Generator[tuple[Sequence[Pool], Iterator[Outcome]]]:
    yield wanted, _outcomes(wanted, worker, count, config)


def _work(batch: list[str], worker: Worker) -> list[str]:
    outcomes = worker([Outcome.model_validate_json(row) for row in batch])
    if stop := next((outcome.stop for outcome in outcomes if outcome.stop), None):
        worker.run.folder.write(f"{worker.scratch}/stop", stop.encode())
        raise TalkoverError(stop)
    return [outcome.model_dump_json() for outcome in outcomes]


def _hand_back(batch: list[str], worker: Worker) -> None:
    """A pipeline returns nothing to its driver, so outcomes go through the run's store."""
    worker.run.folder.write(f"{worker.scratch}/outcomes/{digest(batch)}.jsonl", "\n".join(batch).encode())


def _outcomes(
    wanted: Sequence[Pool], worker: Callable[[Pool], Worker], count: int, config: EngineConfig
) -> Iterator[Outcome]:
    # Beam's default local runner downloads a program. This one is plain Python.
    options = PipelineOptions(["--runner=FnApiRunner", "--no_pipeline_type_check", *config.beam_options])
    last = worker(wanted[-1])
    try:
        with beam.Pipeline(options=options) as pipeline:
            rows = (
                pipeline
                | beam.Create(range(0, count, 1000))
                | beam.FlatMap(lambda at: (f'{{"index": {i}}}' for i in range(at, min(at + 1000, count))))
            )
            for pool in wanted:
                rows = (
                    rows
                    | f"spread for {pool.name}" >> beam.Reshuffle()
                    | f"batch for {pool.name}" >> beam.BatchElements(pool.needs.batch, pool.needs.batch)
                    | pool.name >> beam.FlatMap(_work, worker(pool))
                )
            _ = rows | beam.BatchElements(1000, 1000) | beam.Map(_hand_back, last)
    except Exception:
        if stop := last.run.folder.find(f"{last.scratch}/stop"):
            yield Outcome(index=0, stop=stop.decode())
        raise
    folder, seen = last.run.folder / f"{last.scratch}/outcomes", bytearray(count)
    for name in (name for name in folder.names() if name.endswith(".jsonl")):
        for outcome in map(Outcome.model_validate_json, folder.read(name).split(b"\n")):
            if not seen[outcome.index]:  # a runner may repeat a bundle
                seen[outcome.index] = True
                yield outcome
    if not all(seen):
        raise TalkoverError("the Beam pipeline ended before every input had an outcome")
