"""Starting a local Ray, or joining a cluster."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any
from unittest.mock import DEFAULT, patch

from talkover.errors import TalkoverError
from talkover.privacy import QUIET, stay_private

OBJECT_STORE_BYTES = 200 << 20  # audio travels through the run's store, so Ray's holds only short rows


@contextmanager
def loopback_only() -> Iterator[None]:
    """Ray nodes started in this block listen on 127.0.0.1 and contact nothing else.

    Even with the dashboard and usage reporting off, a head node starts an API server whose one remaining
    module asks cloud metadata addresses where it is. No setting prevents that, so the server is left out.
    """
    stay_private(os.environ)
    # Despite its name, this is Ray's switch between loopback and an outward address on every platform.
    with patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_worker_niceness="0"):
        from ray._private import node, ray_constants

        with (
            patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
            patch.object(node.Node, "start_api_server", lambda *args, **kwargs: None),
        ):
            yield


@contextmanager
def _hushed() -> Iterator[None]:
    """Ray's C++ core prints a harmless "error" for every pool of actors, and announces being told not to."""
    level, stderr = os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal"), os.dup(2)
    with patch.dict(os.environ, RAY_BACKEND_LOG_LEVEL=level), open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


def _unmonitored() -> AbstractContextManager[object]:
    """One machine has nothing to autoscale, and workers' logs are not shown, so nothing need poll either."""
    from ray._private.node import Node

    return patch.multiple(Node, start_monitor=DEFAULT, start_log_monitor=DEFAULT)


@contextmanager
def connected(address: str | None = None, cpus: int | None = None) -> Iterator[None]:
    """Ray for the length of a block: the caller's own if it is running, else the cluster at `address`
    or `RAY_ADDRESS` (which `ray job submit` sets), else a new local one with `cpus` cores."""
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        yield
        return
    stay_private(os.environ)
    import ray
    from ray._private import auto_init_hook

    auto_init_hook.enable_auto_connect = False  # for a Ray that was imported before that setting was made
    address = address or os.environ.get("RAY_ADDRESS")
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address:
            try:
                ray.init(address, runtime_env={"env_vars": QUIET}, **quiet)
            except (ConnectionError, ValueError) as error:
                raise TalkoverError(f"cannot reach the Ray cluster at {address}: {error}") from None
            yield
        else:
            with loopback_only():
                with _hushed(), _unmonitored():
                    ray.init(
                        "local",
                        num_cpus=cpus,
                        include_dashboard=False,
                        object_store_memory=OBJECT_STORE_BYTES,
                        _node_ip_address="127.0.0.1",
                        **quiet,
                    )
                yield
    finally:
        ray.shutdown()
