"""The wall time of each command that reads a finished run, start-up included, and of the Python loader.

python benchmarks/commands.py RUN…
"""

import pkgutil
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

from jobs import talkover

from talkover.export import formats
from talkover.store.run import Run

LOADER = "import sys, talkover; sum(1 for _ in talkover.load_release(sys.argv[1]))"


def measure(folder):
    release, tally = f"{folder}/releases/v1", Run(folder).job().tally
    print(f"{tally.accepted} dialogues, {tally.accepted_hours:.2f} hours")
    for command in (
        ["--help"],
        ["status", folder],
        ["release", folder],
        ["clean", folder, "--dry-run"],
        ["verify", release],
        ["diff", release, release],
        ["timing", release],
    ):
        print(f"  {command[0]}: {talkover(*command):.1f} s", flush=True)
    for format in pkgutil.iter_modules(formats.__path__):
        settings = [f"--set=tokenizer={release}"] if format.name == "gander" else []
        with TemporaryDirectory() as out:
            took = talkover("export", release, f"--format={format.name}", f"--out={out}/export", *settings)
        print(f"  export {format.name}: {took:.1f} s", flush=True)
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", LOADER, release], check=True)
    print(f"  load_release, one epoch: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        measure(folder)
