import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import torch
from builders import build_sample, commit_samples, segment
from hypothesis import given, settings
from hypothesis import strategies as st
from publishing import cut
from torch.utils.data import DataLoader

from talkover.errors import TalkoverError
from talkover.records import CHUNK, Timeline
from talkover.release.loader import load_release
from talkover.store.run import Run

IDS = sorted(f"s{number}" for number in range(53))


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    run = Run(tmp_path_factory.mktemp("many"))
    timeline = Timeline(length=2 * CHUNK, segments=(segment("user", 0, "hello"),), events=())
    sample = build_sample(run.blobs, timeline=timeline)
    return cut(commit_samples(run, [sample.replace(id=id) for id in IDS]), samples_per_shard=35).folder.url


def ids(items):
    return [item["id"] for item in items]


def test_items_match_the_rows(published):
    release = published[1]
    items = load_release(release.url, "test", audio=True, timeline=True)
    for item, row in zip(items, release.rows("test", audio=True), strict=True):
        assert (item["id"], item["timeline"]) == (row.id, row.timeline)
        for name, array in (row.arrays | {"assistant_audio": row.assistant_audio}).items():
            assert (item[name].numpy() == array).all()
        assert (item["user_codes"].dtype, item["audio_mask"].dtype) == (torch.long, torch.bool)


@settings(max_examples=15)
@given(ranks=st.integers(1, 9), seed=st.none() | st.integers(0, 9), even=st.booleans())
def test_ranks_share_an_epoch_without_repeats(many, ranks, seed, even):
    parts = [load_release(many, seed=seed, rank=rank, world_size=ranks, even=even) for rank in range(ranks)]
    shares = [ids(part) for part in parts]
    assert [len(share) for share in shares] == [len(part) for part in parts]
    everything = [id for share in shares for id in share]
    assert len(everything) == len(set(everything)) == (53 // ranks * ranks if even else 53)
    assert max(map(len, shares)) - min(map(len, shares)) <= (not even)


def test_order_follows_seed_and_epoch(many):
    first, again, other = (ids(load_release(many, seed=seed)) for seed in (0, 0, 1))
    assert first == again != other and first != ids(load_release(many))


def test_persistent_workers_divide_the_samples_and_follow_the_epoch(many):
    dataset = load_release(many, seed=0)
    loader = DataLoader(dataset, batch_size=None, num_workers=2, persistent_workers=True)
    first = ids(loader)
    dataset.set_epoch(1)
    assert (second := ids(loader)) != first and sorted(first) == sorted(second) == IDS


def test_tensors_are_read_without_touching_audio(published, tmp_path):
    copy = Path(shutil.copytree(published[1].url, tmp_path / "copy"))
    for shard in (copy / "data").iterdir():
        data, group = bytearray(shard.read_bytes()), pq.read_metadata(shard).row_group(0)
        for column in map(group.column, range(group.num_columns)):
            if column.path_in_schema.endswith("_audio.bytes"):
                start = column.dictionary_page_offset or column.data_page_offset
                data[start : start + column.total_compressed_size] = bytes(column.total_compressed_size)
        shard.write_bytes(data)
    assert len(ids(load_release(copy))) == 4
    with pytest.raises(TalkoverError, match=r"train-\w+\.parquet cannot be read"):
        ids(load_release(copy, audio=True))


def test_mistakes_are_named(many, tmp_path):
    assert ids(load_release(many, "test")) == []
    for arguments, message in [
        ({"path": many, "split": "val"}, "the splits are train, validation, test"),
        ({"path": many, "rank": 2, "world_size": 2}, "rank 2"),
        ({"path": tmp_path}, "is not a release"),
    ]:
        with pytest.raises(TalkoverError, match=message):
            load_release(**arguments)
