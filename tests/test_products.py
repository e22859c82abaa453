import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from talkover import int8
from talkover.int8 import Int8Linear
from talkover.packed import PackedLinear


def test_both_libraries_give_the_same_int8_product(monkeypatch):
    torch.manual_seed(0)
    x, weight, bias, products = torch.randn(3, 5, 100), torch.randn(70, 100), torch.randn(70), []
    monkeypatch.setattr(int8, "_VNNI", False)
    for limit in (0, torch.get_num_threads()):
        monkeypatch.setattr(int8, "_FEW_THREADS", limit)
        products.append(Int8Linear(weight, bias)(x))
    torch.testing.assert_close(*products)


@pytest.mark.parametrize(("kind", "error"), [(PackedLinear, 1e-5), (Int8Linear, 0.05)])
@settings(max_examples=25, deadline=None)
@given(rows=st.integers(2, 40), width=st.integers(8, 200), biased=st.booleans())
def test_a_product_is_close_whatever_the_size_of_other_rows(kind, error, rows, width, biased):
    torch.manual_seed(width)
    x, weight, bias = torch.randn(rows, width), torch.randn(70, width), torch.randn(70) if biased else None
    x[0], x[1, 3] = 0, 1e4
    exact = torch.nn.functional.linear(x, weight, bias)
    assert ((kind(weight, bias)(x) - exact).norm(dim=1) <= error * exact.norm(dim=1) + 1e-9).all()
