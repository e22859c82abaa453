"""Takes every input through every step, and makes the result the run's current job."""

import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress

from talkover.engine.config import EngineConfig
from talkover.engine.flow import Step
from talkover.engine.plan import Needs, Pool, pools
from talkover.engine.progress import Reporter
from talkover.engine.worker import Worker
from talkover.errors import TalkoverError
from talkover.records import Verdict
from talkover.store.inputs import Inputs
from talkover.store.ledger import Entry
from talkover.store.run import Job, Run

_FAILURES_TO_STOP = 20  # when they are also most of what has been tried, the fault is not in the samples


def execute(
    run: Run, job: Job, inputs: Inputs, steps: Sequence[tuple[Step, Needs | None]], config: EngineConfig
) -> Job:
    if config.name == "beam":
        from talkover.engine.beam import passes
    else:
        from talkover.engine.ray_data import passes  # type: ignore[assignment]

    job_id = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:8]}"
    reporter = Reporter(run, job_id, inputs.count)
    flow, scratch = [step for step, _ in steps], f"attempts/{job_id}"
    failures: dict[int, Verdict] = {}

    def worker(pool: Pool) -> Worker:
        last, hardware = pool.end == len(flow), pool.needs.hardware
        return Worker(run.folder.url, inputs, flow[: pool.end], hardware, last, scratch, dict(failures))

    wanted = pools([(step.stage.name, needs) for step, needs in steps])
    with closing(passes(wanted, worker, inputs.count, config)) as engine:

        def entries() -> Iterator[Entry]:
            for group, outcomes in engine:
                stages, workers = ", ".join(pool.name for pool in group), sum(pool.workers for pool in group)
                for done, outcome in enumerate(reporter.watch(outcomes, stages, workers or None), 1):
                    if outcome.stop:
                        raise TalkoverError(outcome.stop)
                    if outcome.failure and outcome.index not in failures:
                        failures[outcome.index] = outcome.failure
                        sample = inputs.get(outcome.index, run.blobs)
                        reporter.log("sample_failed", id=sample.id, detail=outcome.failure.detail)
                        if len(failures) >= max(_FAILURES_TO_STOP, done / 2):
                            raise TalkoverError(f"most samples fail in {stages}: {outcome.failure.detail}")
                    if outcome.entry:
                        yield outcome.entry

        try:
            reporter.log("job_started", inputs=inputs.count, engine=config.name)
            job = run.commit(job, entries())
        except BaseException as error:
            with suppress(OSError, TalkoverError):  # the cause may be that the store takes no more
                reporter.log("job_stopped", cause=str(error) or type(error).__name__)
            if isinstance(error, TalkoverError):
                raise TalkoverError(f"{str(error).rstrip('.')}. Run the same command to resume.") from None
            raise
    run.folder.remove(scratch)
    reporter.log("job_finished", **job.tally.model_dump(include={"accepted", "flagged", "rejected"}))
    return job
