from hypothesis import given
from hypothesis import strategies as st

from talkover.engine.plan import portions


@given(st.integers(1, 3000), st.integers(1, 40), st.integers(1, 20))
def test_portions_hold_each_input_once_in_whole_batches(count, batch, workers):
    found = list(portions(count, batch, workers))
    assert [index for portion in found for index in portion] == list(range(count))
    assert all(len(portion) % batch == 0 for portion in found[:-1])


@given(st.integers(1, 3000), st.integers(1, 40), st.integers(1, 20))
def test_every_worker_ends_on_single_batches(count, batch, workers):
    assert all(len(portion) <= batch for portion in list(portions(count, batch, workers))[-3 * workers :])


def test_portions_are_few():
    assert len(list(portions(100, 1, 2))) < 40
    assert len(list(portions(10_000_000, 1, 64))) < 8000
