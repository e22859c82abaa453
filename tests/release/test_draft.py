import multiprocessing
import signal

import pytest
from builders import build_run
from publishing import cut, killed, racing

from talkover.errors import TalkoverError
from talkover.release import assemble
from talkover.release.manifest import versions
from talkover.release.reader import Release

SPAWN = multiprocessing.get_context("spawn")


def started(function, *arguments):
    process = SPAWN.Process(target=function, args=arguments, daemon=True)
    process.start()
    return process


def ended(process):
    process.join(120)
    return process.exitcode


def drafts(run):
    return [name for name in run.releases.names() if name.startswith(".draft")]


@pytest.mark.parametrize(
    ("location", "moment"),
    [("disk", "writing"), ("disk", "committing"), ("s3", "committing")],
    indirect=["location"],
)
def test_a_kill_leaves_no_version_and_the_next_job_finishes(location, moment):
    run = build_run(location, accepted=2)
    assert ended(started(killed, location, moment)) == -signal.SIGKILL
    assert drafts(run) and versions(run.releases) == []
    assert not run.releases.exists("v1" if run.folder.local else "v1/README.md")

    assert cut(run).version == 1
    assert not list(Release(location).damage())
    assert not drafts(run)


@pytest.mark.parametrize(
    ("location", "theirs", "expected"),
    [("disk", {}, [1]), ("disk", {"s1": "accepted"}, [1, 2]), ("s3", {"s1": "accepted"}, [1, 2])],
    indirect=["location"],
)
def test_two_jobs_that_finish_at_once_take_a_version_each_or_share_one(location, theirs, expected):
    run = build_run(location, accepted=1, flagged=1)
    both_ready = SPAWN.Barrier(2)
    jobs = [started(racing, location, decisions, both_ready) for decisions in ({}, theirs)]
    assert [ended(process) for process in jobs] == [0, 0]
    assert versions(run.releases) == expected
    for version in expected:
        assert not list(Release(f"{run.releases}/v{version}").damage())
    assert not drafts(run)


def test_a_job_that_is_overtaken_midway_starts_on_the_next_version(tmp_path, monkeypatch):
    run, read_shard = build_run(tmp_path, accepted=3, flagged=1), assemble.read_shard

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        cut(run, {"s3": "accepted"})
        return read_shard(*arguments, **options)

    monkeypatch.setattr(assemble, "read_shard", overtaken)
    assert cut(run, samples_per_shard=1).version == 2
    assert [shard.since for shard in Release(tmp_path).shards()] == [1, 1]


def test_a_version_removed_from_a_store_is_explained(bucket):
    run = build_run(bucket, accepted=1)
    cut(run)
    run.releases.remove("v1")
    with pytest.raises(TalkoverError, match=r"v1 was removed; remove .*\.claims/1"):
        cut(run)
