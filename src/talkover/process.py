"""Settings of a process that runs models on the CPU."""

import ctypes
import gc
import os
import platform
import sys

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -2, -3, -8  # glibc's names for mallopt


def keep_freed_memory() -> None:
    """By default glibc gives each freed tensor back to the system, and faulting the pages in again for the
    next one can cost more than the arithmetic. And Python would spend a third of a large import searching it
    for garbage."""
    gc.set_threshold(20_000)
    if platform.libc_ver()[0] == "glibc":
        for setting, megabytes in ((_TRIM_THRESHOLD, 512), (_TOP_PAD, 64), (_MMAP_THRESHOLD, 32)):
            ctypes.CDLL(None).mallopt(setting, megabytes << 20)
        ctypes.CDLL(None).mallopt(_ARENA_MAX, 1)  # other threads' arenas would ignore those limits


def limit_threads(threads: int) -> None:
    """PyTorch reads this when it is imported, which in a worker is when the first model loads."""
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(threads)
    # By default idle threads spin for so long that a job crawls as soon as anything else wants a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(threads)
