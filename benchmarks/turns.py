"""Timing commands that take turns at the machine, some seconds each.

A shared host's speed can drift by half within minutes, which drowns a ratio of runs made one after another.
"""

import subprocess
import time
from contextlib import suppress

import psutil


def _signal(root, action):
    """To a process and all that it has started, parents first."""
    with suppress(psutil.NoSuchProcess):
        action(root)
        for child in root.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                action(child)


def take_turns(commands, shares):
    """The wall time of each. It runs for its share of seconds, and is then suspended while the others do."""
    seconds, started = [0.0] * len(commands), {}
    try:
        while len(started) < len(commands) or any(each.poll() is None for each in started.values()):
            for index, (command, share) in enumerate(zip(commands, shares, strict=True)):
                if index not in started:
                    started[index] = psutil.Popen(command, stdout=subprocess.DEVNULL)
                if (process := started[index]).poll() is not None:
                    continue
                began = time.perf_counter()
                _signal(process, psutil.Process.resume)
                with suppress(psutil.TimeoutExpired):
                    if code := process.wait(share):
                        raise subprocess.CalledProcessError(code, command)
                _signal(process, psutil.Process.suspend)
                seconds[index] += time.perf_counter() - began
    finally:
        for process in started.values():
            _signal(process, psutil.Process.kill)
    return seconds
