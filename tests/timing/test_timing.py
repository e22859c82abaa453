from itertools import pairwise

import numpy as np
import pytest
from performing import LINES, directed, placed, script_of
from typer.testing import CliRunner

from talkover.cli import build_app
from talkover.errors import TalkoverError
from talkover.records import to_seconds
from talkover.timing.measure import activity_of, distance, measure
from talkover.timing.profile import TimingConfig
from talkover.timing.rttm import read_rttm, rttm_files


def test_units_transfers_pauses_and_backchannels():
    found = measure([{"a": [(0, 1), (1.1, 2), (2.5, 4), (6.5, 7)], "b": [(0.5, 0.8), (3.75, 6)]}])
    assert (found.offsets, found.pauses, found.backchannels) == ([-0.25, 0.5], [0.5], 1)


def test_map_task_has_its_published_offsets(reference_data):
    found = measure(a for file in rttm_files(reference_data / "timing/maptask") for a in read_rttm(file))
    assert np.percentile(found.offsets, [10, 50, 90]) == pytest.approx([-0.236, 0.270, 1.182], abs=0.002)


def test_dialogues_follow_a_fitted_profile(tmp_path):
    rng, at, lines = np.random.default_rng(0), 0.0, []
    offsets = rng.normal(0.45, 0.35, 400)
    for number, offset in enumerate(offsets):
        for start in (at, at + 2.6):
            lines.append(f"SPEAKER talk 1 {start:.3f} 2.0 <NA> <NA> {'ab'[number % 2]} <NA> <NA>")
        at += 4.6 + offset
    (tmp_path / "talk.RTTM").write_bytes(("\ufeff;; a comment\r\n\r\n" + "\r\n".join(lines)).encode())
    result = CliRunner().invoke(build_app(), ["timing", str(tmp_path), "--fit", str(tmp_path / "p.yaml")])
    assert result.exit_code == 0 and "floor-transfer offsets      399" in result.stdout

    profile = f"timing.profile={tmp_path / 'p.yaml'}"
    samples = (
        placed(directed(script_of(*LINES * 2, id=str(id)), profile, "direct.interrupt=0")) for id in range(50)
    )
    made = measure(activity_of(sample.timeline) for sample in samples)
    assert distance(made.offsets, offsets) < 0.06 < distance([0.16], offsets)


def test_the_assistants_offsets_can_be_set_without_a_profile():
    settings = "timing.assistant_offsets=[0.7, 0.8]", "direct.interrupt=0", "direct.failed_interruption=0"
    segments = placed(directed(script_of(*LINES), *settings)).timeline.segments
    turns = [segment for segment in segments if segment.kind == "turn"]
    gaps = [to_seconds(b.start - a.end) for a, b in pairwise(turns) if b.speaker == "assistant"]
    assert gaps and all(0.699 < gap < 0.801 for gap in gaps)


def test_bad_files_are_named(tmp_path):
    (tmp_path / "a.rttm").write_text("SPEAKER talk 1 0 1 <NA> <NA> a\nSPEAKER talk 1 soon 1 <NA> <NA> b\n")
    with pytest.raises(TalkoverError, match=r"a\.rttm, line 2"):
        list(read_rttm(tmp_path / "a.rttm"))
    (tmp_path / "p.yaml").write_text("user: {offsets: [2, 1], pauses: [1]}")
    with pytest.raises(TalkoverError, match=r"p\.yaml: user\.offsets: quantiles must be in ascending"):
        TimingConfig.load(overrides=[f"profile={tmp_path / 'p.yaml'}"])
