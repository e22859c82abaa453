"""How whole jobs with the real models respond to more workers, more seeds and exact arithmetic.

python benchmarks/scaling.py workers --scripts FILE [--count 100]
python benchmarks/scaling.py growth [--count 48]
python benchmarks/scaling.py unquantised [--count 16]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from jobs import command, job
from turns import take_turns

from talkover.engine.plan import local_cores
from talkover.store.run import Run


def workers(folder, count, scripts):
    flags = [f"--scripts={scripts}", f"--limit={count or 100}", "--set=judge.enabled=false"]
    jobs = {"one worker": 1, "two workers": 2}
    run = command("run", "--until=release", *flags)
    commands = [[*run, f"--out={folder / name}", f"--set=engine.cpus={size}"] for name, size in jobs.items()]
    seconds = take_turns(commands, shares=(18, 10))  # so that they end at about the same time
    for name, own in zip(jobs, seconds, strict=True):
        accepted = Run(folder / name).job().tally.accepted
        print(f"  {name}: {own:.0f} s, {own / seconds[-1]:.2f} times the last; {accepted} accepted")


def growth(folder, count, scripts):
    counts = (round((count or 48) / 10), count or 48)
    few, many = (job(f"{n} seeds", folder / str(n), [f"--limit={n}"], local_cores()) for n in counts)
    print(f"  time grows {many.seconds / few.seconds:.1f} times, memory {many.gigabytes / few.gigabytes:.2f}")


def unquantised(folder, count, scripts):
    exact = ["--set=llm.quantize=false", "--set=speak.align.int8=false"]
    for name, flags in (("int8", []), ("fp32", exact)):
        job(name, folder / name, [f"--limit={count or 16}", *flags], local_cores())


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (workers, growth, unquantised)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--count", type=int, help="of inputs")
    parser.add_argument("--scripts", help="a scripts file, for `workers`")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        trials[args.trial](Path(scratch), args.count, args.scripts)
