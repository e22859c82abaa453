"""Cuts a run's next version."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

from talkover.errors import TalkoverError
from talkover.release.config import ReleaseConfig
from talkover.release.draft import Draft, settle
from talkover.release.manifest import Manifest, versions
from talkover.release.plan import Plan
from talkover.store.folder import Folder
from talkover.store.ledger import Entry, Tally
from talkover.store.run import Run


@dataclass(frozen=True)
class Published:
    folder: Folder
    manifest: Manifest
    fresh: bool
    """False if the latest version already held these samples."""

    @property
    def version(self) -> int:
        return self.manifest.version

    @property
    def near_duplicates(self) -> int:
        """Accepted samples that were left out. The release's ledger names them."""
        return self.manifest.near_duplicates


def publish(run: Run, entries: Iterable[Entry], config: ReleaseConfig) -> Published:
    """Release the accepted entries, unless the latest version already holds just those."""
    job = run.job()
    if not job.complete:
        raise TalkoverError(f"{run.folder} was stopped before encoding; run it again without --until")
    with closing(sqlite3.connect("")) as db:  # a temporary file, which not even a kill leaves behind
        plan = Plan(db, run, entries, job.tally.inputs)
        if not plan.tally.accepted:
            raise TalkoverError(f"there is nothing to release: {_losses(plan.tally)}")
        content = plan.content(config.near_duplicate)
        while True:
            latest = max(versions(run.releases), default=0)
            if settle(run.releases, latest + 1):
                continue
            folder = run.releases / f"v{latest}"
            if latest and (manifest := Manifest.read(folder)).content == content:
                return Published(folder, manifest, fresh=False)

            from talkover.release.assemble import assemble  # imports Great Expectations

            draft = Draft(run.releases, latest + 1)
            try:
                manifest = assemble(draft, plan, job, config, content)
                draft.commit(manifest)
                return Published(run.releases / f"v{draft.version}", manifest, fresh=True)
            except OSError, TalkoverError:
                if not settle(run.releases, draft.version):  # otherwise another job took this version
                    raise
            finally:
                draft.discard()


def _losses(tally: Tally) -> str:
    counts = [
        f"{count} {status} for {code}"
        for status, codes in (("rejected", tally.rejected_by), ("flagged", tally.flagged_by))
        for code, count in sorted(codes.items(), key=lambda item: -item[1])
    ]
    advice = "; `talkover review` can accept flagged samples" if tally.flagged else ""
    return f"no sample was accepted ({', '.join(counts) or 'there were no inputs'}){advice}"
