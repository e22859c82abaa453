"""Accepted hours for each hour of wall time: Talkover, and then the stock stack, on the same inputs.

python benchmarks/throughput.py --whisperx PYTHON [--seeds 48] [--scripts FILE --limit 100]

Both start cold, with models already downloaded. Scripts are not judged. `stock.py` is the baseline.
"""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from jobs import job, talkover, watched

from talkover.audio import read_mono
from talkover.engine.plan import local_cores
from talkover.store.blobs import Blobs
from talkover.store.folder import Folder
from talkover.store.run import Run

COMPARED = 4
"""Dialogues whose codes are compared with whole-clip Mimi's."""


def samples_of(folder):
    run = Run(folder)
    return [run.sample(entry.key) for entry in run.entries()]


def run_stock(folder, scratch, whisperx):
    from stock import Stock

    stock, samples = Stock(whisperx, scratch), samples_of(folder)
    if written := [sample for sample in samples if sample.seed and sample.script]:
        stock.write_and_judge(written)
    stock.render([sample for sample in samples if sample.status == "accepted"])
    return dict(stock.seconds)


def equal_codes(folder):
    """For each codebook, the share of `MimiModel.encode`'s tokens that the run has, and that bf16 gives."""
    import torch
    from transformers import MimiModel

    from talkover.encode.codec import Codec
    from talkover.encode.tensors import Tensors
    from talkover.hub import Model

    mimi, rounded = MimiModel.from_pretrained(Model("kyutai/mimi").path), Codec(bf16=True)
    blobs, equal = Run(folder).blobs, {"stored": [], "bf16": []}
    for sample in [sample for sample in samples_of(folder) if sample.codes][:COMPARED]:
        for side in ("user", "assistant"):
            wave = read_mono(blobs.get(getattr(sample.audio, side)))
            with torch.inference_mode():
                whole = mimi.encode(torch.from_numpy(wave)[None, None], num_quantizers=8).audio_codes
            whole = whole[0].T.reshape(-1, 2, 8).numpy()
            equal["stored"].append(getattr(Tensors.load(sample, blobs), f"{side}_codes") == whole)
            equal["bf16"].append(rounded.encode(wave)[0] == whole)
    return {name: np.concatenate(found).mean((0, 1)) for name, found in equal.items()}


def storage_seconds(folder, scratch):
    """Stages read and write their own audio, so this part of their time is counted again as overhead."""
    source, target = Run(folder).blobs, Blobs(Folder(scratch))
    began = time.perf_counter()
    for file in Path(source.folder.url).glob("*/*"):
        target.get(target.put(source.get(file.name)))
    return time.perf_counter() - began


def apart(function, *arguments):
    """In a fresh process, which pays for its own imports and gives its memory back."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def compare(title, flags, whisperx, folder):
    print(title, flush=True)
    ours = job("talkover", folder, flags, local_cores())
    with TemporaryDirectory() as scratch:
        print(f"    storing and reading back its files takes {storage_seconds(folder, scratch):.1f} s")
        again = talkover("run", "--until=release", f"--out={folder}", *flags)
        print(f"    running it again takes {again:.1f} s, and status {talkover('status', folder):.2f} s")
        with watched() as theirs:
            theirs.stages = apart(run_stock, folder, Path(scratch), whisperx)
    print(f"  stock: {theirs.line(Run(folder).job().tally.accepted_hours)}")
    print(f"  Talkover is {theirs.seconds / ours.seconds:.1f} times as fast", flush=True)
    for name, (first, *others) in apart(equal_codes, folder).items():
        print(f"  {name} codes equal to Mimi's: {first:.2%} of the first, {np.mean(others):.2%} of the rest")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--whisperx", required=True, metavar="PYTHON", help="the python of WhisperX's environment"
    )
    parser.add_argument("--seeds", type=int, default=48, help="how many of the shipped seeds; 0 for none")
    parser.add_argument("--scripts", help="a scripts file")
    parser.add_argument("--limit", type=int, default=100, help="how many of its scripts")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep Talkover's runs")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        if args.keep:
            folder.mkdir()
        if args.scripts:
            flags = [f"--scripts={args.scripts}", f"--limit={args.limit}", "--set=judge.enabled=false"]
            compare(f"{args.limit} scripts to a release", flags, args.whisperx, folder / "scripts")
        if args.seeds:
            flags = [f"--limit={args.seeds}"]
            compare(f"{args.seeds} seeds to a release", flags, args.whisperx, folder / "seeds")


if __name__ == "__main__":
    main()
