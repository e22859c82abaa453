"""What the gates and the judge stop, of clean samples and of samples with one planted defect.

python benchmarks/judge.py SCRIPTS [--skip 330] [--samples 208] [--calibrate] [--set llm.endpoint=…]

Half the samples are left clean, and the rest take each kind of defect in turn. `--calibrate` leaves more
clean, plants only the judge's kinds and prints thresholds.
Calibrate and measure on different scripts, by `--skip`.
"""

import argparse
import random
from collections import Counter, defaultdict
from itertools import cycle

import defects
import numpy as np
from common import steps_and_samples, through

from talkover.process import keep_freed_memory
from talkover.records import Speech
from talkover.speak.estimate import estimate

FLAGGED = defaultdict(lambda: 0.015, assistant_coherence=0.035, interruption_plausibility=0.03)
"""The share of clean samples under each flag threshold. The weaker scores need more, to catch anything."""
REJECTED = 0.5  # a reject threshold, as a share of the lowest clean score


def planted(pool, kinds, count, rng):
    """(kind, sample) for `count` samples taken from the pool."""
    found = []
    for defect in cycle(kinds):
        if len(found) == count:
            return found
        for sample in pool:
            if defects.free(sample, "assistant") and (spoilt := defect(sample, rng.choice(pool), rng)):
                found.append((defect.__name__, spoilt))
                pool.remove(sample)
                break


def auc(clean, bad):
    """With its standard error, by Hanley and McNeil's formula."""
    clean, bad = np.array(clean)[:, None], np.array(bad)[None]
    area = (clean > bad).mean() + (clean == bad).mean() / 2
    ties = (clean.size - 1) * (area / (2 - area) - area**2) + (bad.size - 1) * (
        2 * area**2 / (1 + area) - area**2
    )
    return area, np.sqrt((area * (1 - area) + ties) / (clean.size * bad.size))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scripts")
    parser.add_argument("--skip", type=int, default=330)
    parser.add_argument("--samples", type=int, default=208)
    parser.add_argument("--calibrate", action="store_true")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--out", default="runs/bench-judge")
    args = parser.parse_args()
    keep_freed_memory()
    steps, samples = steps_and_samples(args.out, f"scripts={args.scripts}", *args.set)
    pool = through(samples[args.skip : args.skip + 2 * args.samples], steps, "direct", args.out)
    clean = args.samples * 4 // 5 if args.calibrate else args.samples // 2
    kinds = defects.FOR_JUDGE + (() if args.calibrate else defects.FOR_GATES)
    cases = [("clean", sample) for sample in pool[:clean]] + planted(
        pool[clean:], kinds, args.samples - clean, random.Random(0)
    )

    def unvoiced(sample):
        return sample.replace(
            speech=Speech(audio="", clips=tuple(estimate(u.words) for u in sample.utterances))
        )

    # The judge's own defects are scored even if a gate stops them, so that each dimension has its AUC.
    names, samples = [defect.__name__ for defect in defects.FOR_JUDGE], [unvoiced(s) for _, s in cases]
    gated = through(samples, steps, "text_gates place timeline_gates", args.out)
    asked = [i for i, (kind, _) in enumerate(cases) if kind in names or not gated[i].verdicts]
    results = list(gated)
    for i, sample in zip(
        asked, through([samples[i] for i in asked], steps, "judge judge_gate", args.out), strict=True
    ):
        results[i] = sample.replace(verdicts=gated[i].verdicts + sample.verdicts)
    by_kind = defaultdict(list)
    for (kind, _), sample in zip(cases, results, strict=True):
        by_kind[kind].append(sample)
    for kind, found in by_kind.items():
        stopped = Counter(sample.verdicts[0].code for sample in found if sample.verdicts)
        print(f"{kind}: {stopped.total()} of {len(found)} stopped {dict(stopped)}")
    print(f"all defects: {sum(bool(s.verdicts) for s in results[clean:])} of {args.samples - clean} stopped")
    for name in names:
        good, bad = ([s.scores[name] for s in by_kind[kind] if name in s.scores] for kind in ("clean", name))
        area, error = auc(good, bad)
        print(f"{name}: AUC {area:.2f} ± {error:.2f}, {len(good)} clean and {len(bad)} spoilt", end="")
        useful = area - 2 * error > 0.5
        thresholds = (
            np.round([REJECTED * min(good), np.quantile(good, FLAGGED[name])], 2).tolist()
            if useful
            else [0, 0]
        )
        print(f"; thresholds {thresholds}" if args.calibrate else "")


if __name__ == "__main__":
    main()
