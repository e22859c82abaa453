"""How whole jobs with the real models respond to more workers, more seeds and exact arithmetic.

python benchmarks/scaling.py workers --scripts FILE [--count 100]
python benchmarks/scaling.py growth [--count 48]
python benchmarks/scaling.py unquantised [--count 16]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from jobs import job

from talkover.engine.plan import local_cores


def workers(folder, count, scripts):
    flags = [f"--scripts={scripts}", f"--limit={count or 100}", "--set=judge.enabled=false"]
    one, two = (job(f"{cores} single-core", folder / str(cores), flags, cores) for cores in (1, 2))
    print(f"  two workers are {one.seconds / two.seconds:.2f} times as fast as one")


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
