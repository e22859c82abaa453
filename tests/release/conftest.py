import pytest
from builders import build_run
from publishing import cut

from talkover.release.reader import Release


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A run and its release, which no test may change."""
    run = build_run(tmp_path_factory.mktemp("run"), accepted=8, flagged=1, rejected=2)
    return run, Release(cut(run, samples_per_shard=3).folder.url)


@pytest.fixture(params=["disk", "s3"])
def location(request, tmp_path):
    return f"{request.getfixturevalue('bucket')}/run" if request.param == "s3" else str(tmp_path / "run")
