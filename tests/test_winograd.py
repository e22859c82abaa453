import torch
from hypothesis import given
from hypothesis.strategies import booleans, integers, sampled_from
from torch.nn.functional import conv1d

from talkover.winograd import TILE, Winograd


@given(sampled_from([2, 3, 7, 11]), integers(1, 12), integers(0, 9), integers(1, 200), booleans())
def test_it_gives_what_the_direct_convolution_does(size, dilation, padding, length, biased):
    torch.manual_seed(length)
    weight, bias = torch.randn(5, 19, size), torch.randn(5) if biased else None
    x = torch.randn(2, 19, length + (size - 1) * dilation)
    wanted = conv1d(x, weight, bias, padding=padding, dilation=dilation)
    found = Winograd(weight, bias, dilation, padding)(x.mT).mT
    assert found.shape == wanted.shape and (found - wanted).norm() < 1e-3 * wanted.norm()


def test_a_later_tile_changes_no_bit_of_an_earlier_one():
    torch.manual_seed(0)
    layer, x = Winograd(torch.randn(16, 16, 3), None), torch.randn(1, 2 + 4 * TILE, 16)
    before = layer(x)
    x[:, 2 + 2 * TILE :] *= 1000
    assert (layer(x) == before).all(2)[0].tolist() == [True] * 2 * TILE + [False] * 2 * TILE
