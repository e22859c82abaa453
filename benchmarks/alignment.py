"""Word-boundary error and speed of `talkover align`, against WhisperX.

    python benchmarks/alignment.py DATA/alignment [--whisperx PYTHON] [--calibrate]

The folder holds audio and `gold.jsonl`, whose rows have `audio`, `text` and the true `words`. File names
are as in TIMIT: region-speaker-sentence.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from scipy.special import softmax

from talkover.align import joins
from talkover.align.aligner import MODEL_RATE
from talkover.align.boundaries import sounding, word_edges
from talkover.align.config import AlignConfig
from talkover.align.ctc import STEPS_PER_FRAME, CtcAligner
from talkover.align.spectrum import STEP, band_power
from talkover.audio import read_mono
from talkover.stage import Hardware

STEP_MS = 1000 * STEP / MODEL_RATE
RIDGE, BLUR_MS, PAUSE_MS = 2.0, 6, 130


def milliseconds(row):
    return 1000 * np.array([[word["start"], word["end"]] for word in row["words"]])


def summary(errors):
    errors = np.abs(np.concatenate(errors))
    return (
        f"mean {errors.mean():.1f} ms, median {np.median(errors):.1f} ms, "
        f"{(errors <= 50).mean():.1%} within 50 ms, {len(errors)} words"
    )


def time_command(name, gold, rows, *settings):
    """The whole command, start-up included."""
    command = [sys.executable, "-m", "talkover", "align", gold, *(f"--set={s}" for s in settings)]
    began, used = time.perf_counter(), sum(os.times()[2:4])
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    took, used = time.perf_counter() - began, sum(os.times()[2:4]) - used
    errors = [milliseconds(json.loads(a)) - milliseconds(b) for a, b in zip(lines, rows, strict=True)]
    print(f"{name}: {summary(errors)}; {took:.1f} s, {used:.1f} s of CPU")
    return took


def fit(clips):
    """Newton's method on the likelihood of the true joins, blurred by a few milliseconds."""
    features, targets = [], []
    for power, letters, words, truth in clips:
        times, found = joins.features(power, letters.ravel()[1:-1].reshape(-1, 2), words[:-1], words[1:])
        true = truth.ravel()[1:-1].reshape(-1, 1, 2)
        target = np.exp(-0.5 * ((times[..., None] * STEP_MS - true) / BLUR_MS) ** 2).sum(2) + 1e-12
        touching = np.diff(true).ravel() < PAUSE_MS
        features.append(found[touching])
        targets.append((target / target.sum(1, keepdims=True))[touching])
    x, target = np.concatenate(features).astype(float), np.concatenate(targets)
    weights = np.zeros(x.shape[2])
    for _ in range(10):
        p = softmax(x @ weights, axis=1)
        means = np.einsum("jt,jtk->jk", p, x)
        hessian = np.einsum("jtk,jtl->kl", x * p[..., None], x) - means.T @ means
        gradient = np.einsum("jt,jtk->k", p - target, x) + RIDGE * weights
        weights -= np.linalg.solve(hessian + RIDGE * np.eye(len(weights)), gradient)
    return weights


def cross_validate(folder, rows, calibrate):
    aligner = CtcAligner(AlignConfig(), Hardware())
    waves = [read_mono(folder / row["audio"], MODEL_RATE) for row in rows]
    clips = []
    for row, wave, scores in zip(rows, waves, aligner.recogniser.scores(waves), strict=True):
        words = [aligner.spell(word["word"]) for word in row["words"]]
        power = band_power(wave)
        letters = aligner.force(power, scores, words).frames * STEPS_PER_FRAME
        clips.append((power, letters, words, milliseconds(row)))
    names = [Path(row["audio"]).stem.split("-")[1:] for row in rows]
    errors = []
    for (power, letters, words, truth), (speaker, sentence) in zip(clips, names, strict=True):
        others = [
            c for c, name in zip(clips, names, strict=True) if speaker != name[0] and sentence != name[1]
        ]
        errors.append(
            word_edges(power, sounding(power, letters), letters, words, fit(others)) * STEP_MS - truth
        )
    print(f"calibrated without the clip's speaker or sentence: {summary(errors)}")
    for speaker in sorted({speaker for speaker, _ in names}):
        print(f"  {speaker}: {summary([e for e, n in zip(errors, names, strict=True) if n[0] == speaker])}")
    if calibrate:
        joins.CALIBRATION.write_text(json.dumps({"weights": fit(clips).round(3).tolist()}) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--whisperx", metavar="PYTHON", help="the python of WhisperX's environment")
    parser.add_argument("--calibrate", action="store_true", help="rewrite the aligner's weights")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for both aligners")
    args = parser.parse_args()
    gold = args.folder / "gold.jsonl"
    rows = [json.loads(line) for line in gold.read_text().splitlines()]
    cross_validate(args.folder, rows, args.calibrate)
    ours = time_command("talkover", gold, rows, f"threads={args.threads}")
    time_command("talkover in fp32", gold, rows, f"threads={args.threads}", "int8=false")
    if args.whisperx:
        settings = (f"threads={args.threads}", "backend=whisperx", f"whisperx_python={args.whisperx}")
        theirs = time_command("whisperx", gold, rows, *settings)
        print(f"talkover is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
