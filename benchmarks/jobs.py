"""Running a whole `talkover run`, and measuring it from outside and from its log."""

import json
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

import psutil

from talkover.store.run import Run


@dataclass
class Cost:
    seconds: float = 0
    gigabytes: float = 0
    """The peak of the summed proportional set sizes of this process's children."""
    stages: dict[str, float] = field(default_factory=dict)

    def line(self, hours):
        stages = ", ".join(f"{stage} {seconds:.0f}" for stage, seconds in self.stages.items() if seconds >= 1)
        rate = 3600 * hours / self.seconds
        return f"{self.seconds:.0f} s ({stages}); {rate:.2f} hours an hour; {self.gigabytes:.1f} GB"


@contextmanager
def watched():
    cost, done, me = Cost(), threading.Event(), psutil.Process()

    def watch():
        while not done.wait(10):  # each look takes a core for a tenth of a second
            total = 0
            for process in me.children(recursive=True):
                try:
                    total += process.memory_full_info().pss
                except psutil.Error:
                    continue
            cost.gigabytes = max(cost.gigabytes, total / 1e9)

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    yield cost
    cost.seconds = time.perf_counter() - began
    done.set()


def command(*arguments):
    return [sys.executable, "-m", "talkover", *map(str, arguments)]


def talkover(*arguments):
    """The command's wall time."""
    began = time.perf_counter()
    subprocess.run(command(*arguments), check=True, capture_output=True)
    return time.perf_counter() - began


def job(name, folder, flags, cores):
    """A cold job to a release, printed. Each stage's time is divided by the workers that shared it."""
    with watched() as cost:
        talkover("run", "--until=release", f"--out={folder}", f"--set=engine.cpus={cores}", *flags)
    run = Run(folder)
    for log in run.folder.names("logs"):
        for line in map(json.loads, run.folder.read(f"logs/{log}").splitlines()):
            for stage, seconds in line.get("work", {}).items():
                cost.stages[stage] = cost.stages.get(stage, 0) + seconds / line["workers"]
    tally = run.job().tally
    print(f"  {name}: {cost.line(tally.accepted_hours)}")
    print(
        f"    {tally.accepted} of {tally.inputs} accepted, {tally.accepted_hours:.2f} hours;",
        f"lost to {tally.flagged_by | tally.rejected_by};",
        f"{1 - sum(cost.stages.values()) / cost.seconds:.1%} of the time outside any stage",
        flush=True,
    )
    return cost
