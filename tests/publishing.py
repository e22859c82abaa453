"""Jobs that publish a run, some of which need a process of their own."""

import os
import signal

from talkover.release import assemble, draft
from talkover.release.config import ReleaseConfig
from talkover.release.publish import publish
from talkover.store.run import Run


def cut(run, decisions=None, **settings):
    """Publishes a run's ledger, with the given statuses changed as a reviewer would."""
    entries = [
        e.replace(status=decisions[e.id], reasons=("review_noise",), review=f"{decisions[e.id]} by ann")
        if e.id in (decisions or {})
        else e
        for e in run.entries()
    ]
    return publish(run, entries, ReleaseConfig(**settings))


def _die(*_, **__):
    os.kill(os.getpid(), signal.SIGKILL)


def _die_while_copying(source, target):
    path = f"data/{source.names('data')[0]}"
    source.fs.cp_file(source.path(path), target.path(path))
    _die()


def killed(location, moment):
    if moment == "writing":
        assemble.read_shard = _die
    else:
        os.rename, draft._copy = _die, _die_while_copying
    cut(Run(location))


def racing(location, decisions, both_ready):
    commit = draft.Draft.commit

    def together(self, manifest):
        if self.version == 1:
            both_ready.wait(100)
        commit(self, manifest)

    draft.Draft.commit = together
    assert cut(Run(location), decisions).manifest.tally.accepted == 1 + len(decisions)
