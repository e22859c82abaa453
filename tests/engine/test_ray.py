"""The Ray engine with real processes, sharing one local cluster."""

import gc
import json
import os
import subprocess
import sys
from collections import Counter

import psutil
import pytest
from standins import outcomes, run_job

from talkover.engine.cluster import connected
from talkover.errors import TalkoverError
from talkover.store.clean import reclaim
from talkover.store.run import Run


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with connected(cpus=2):
        yield
    gc.collect()  # whatever a stopped job left behind must not bring a default Ray up
    with pytest.raises(Exception, match="not been started"):
        sys.modules["ray"].cluster_resources()


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    run_job(folder, 40, workers=1)
    return folder


def test_every_input_ends_exactly_once(unbroken):
    tally = Run(unbroken).job().tally
    assert [id for id, _ in outcomes(unbroken)] == sorted(f"s{n}" for n in range(40))
    assert tally.inputs == tally.accepted + tally.flagged + tally.rejected == 40
    assert tally.rejected_by == {"refusal": tally.rejected} and tally.rejected > 0


def test_the_log_is_json_lines(unbroken):
    (log,) = (unbroken / "logs").iterdir()
    events = [json.loads(line)["event"] for line in log.read_text().splitlines()]
    assert events == ["job_started", "pass_started", "pass_finished", "job_finished"]
    finished = json.loads(log.read_text().splitlines()[2])
    assert finished["work"]["speak"] > 0 and finished["workers"] >= 1


def test_ray_listens_on_loopback_only_and_runs_no_api_server(unbroken):
    children = psutil.Process().children(recursive=True)
    listening = {c.laddr.ip for p in children for c in p.net_connections("tcp") if c.status == "LISTEN"}
    assert listening and listening <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert not any(argument.endswith("dashboard.py") for p in children for argument in p.cmdline())


def test_pools_that_want_every_core_take_turns(tmp_path, unbroken):
    run_job(tmp_path, 40, cpus=(2, 1), journal=str(tmp_path / "journal"))
    assert outcomes(tmp_path) == outcomes(unbroken)
    lines = [line.split() for line in (tmp_path / "journal").read_text().splitlines()]
    assert max(Counter((stage, id) for stage, id, _ in lines).values()) == 1


def test_pools_that_fit_together_run_as_one_stream(tmp_path, unbroken):
    run_job(tmp_path, 40, workers=1, cpus=(0.5, 1))
    assert outcomes(tmp_path) == outcomes(unbroken)
    assert '"stages": "write, speak"' in next((tmp_path / "logs").iterdir()).read_text()


def test_workers_that_cannot_fit_are_refused(tmp_path):
    with pytest.raises(TalkoverError, match=r"engine\.write: 3 worker.*room for 2"):
        run_job(tmp_path, 40, workers=3)


def test_a_row_that_raises_and_one_that_kills_its_worker_are_rejected_alone(tmp_path, unbroken):
    raises, *_, dies = sorted(entry.id for entry in Run(unbroken).entries() if entry.status == "accepted")
    job = run_job(tmp_path, 40, raises=[raises], dies=[dies], cpus=(2, 1), journal=str(tmp_path / "journal"))
    assert (job.tally.rejected_by["error"], job.tally.rejected_by["crashed"]) == (1, 1)
    assert {id for id, _ in set(outcomes(tmp_path)) - set(outcomes(unbroken))} == {raises, dies}
    assert (tmp_path / "journal").read_text().count(f"write {dies} ") == 4  # in its batch, then alone


def test_more_inputs_do_only_the_new_ones_and_clean_keeps_what_is_used(tmp_path, unbroken):
    folder, journal = tmp_path / "run", tmp_path / "journal"
    subprocess.run(["cp", "-r", unbroken, folder], check=True)
    run_job(folder, 44, journal=str(journal))
    assert {line.split()[1] for line in journal.read_text().splitlines()} == {"s40", "s41", "s42", "s43"}

    run, kept = Run(folder), ("releases/v1/shard.parquet", "review/decisions.jsonl")
    for name in (*kept, "stages/write/00/superseded.json", "blobs/00/superseded"):
        run.folder.write(name, b"12345")
    assert reclaim(run, dry_run=True) == reclaim(run)
    assert all(map(run.folder.exists, kept)) and not run.folder.exists("blobs/00/superseded")
    assert reclaim(run) == (0, 0)
    journal.write_text("")
    run_job(folder, 44, journal=str(journal))
    assert journal.read_text() == ""
    assert all(run.blobs.get(run.sample(e.key).labels) for e in run.entries() if e.status == "accepted")


def test_a_full_disk_stops_the_job_and_it_resumes(tmp_path, unbroken):
    if (
        os.geteuid()
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", tmp_path]).returncode
    ):
        pytest.skip("mounting a small disk needs root")
    try:
        with pytest.raises(TalkoverError, match=r"is full.*resume"):
            run_job(tmp_path, 40, padding=50_000)
        subprocess.run(["mount", "-o", "remount,size=20m", tmp_path], check=True)
        run_job(tmp_path, 40, padding=50_000)
        assert outcomes(tmp_path) == outcomes(unbroken)
    finally:
        subprocess.run(["umount", "-l", tmp_path], check=True)
