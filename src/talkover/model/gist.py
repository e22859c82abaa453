"""Fading sums of the words that each side has said.

Attention would learn to gather them in the end, but from a few hours of dialogue it does not, and what to
call depends on them.
"""

import torch
from torch import Tensor, nn

from talkover.model.frames import WIDTH
from talkover.model.lesson import WORD_CLASSES

SPANS = (6, 20, 60, 150)
"""The chunks over which each quarter of the sums fades."""
_GAIN = 4
"""Few steps see any one word, so each must move its vector further."""


class Gist(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.heard = nn.Parameter(torch.randn(WORD_CLASSES - 1, WIDTH) * 0.01)
        self.said = nn.Parameter(torch.randn(2 * WORD_CLASSES, WIDTH) * 0.01)
        self.dropout = nn.Dropout(0.2)
        self.out = nn.Linear(WIDTH, WIDTH)

    def news(self, user_words: Tensor, own: Tensor, is_text: Tensor) -> Tensor:
        """What a chunk adds, from the logits of the user's word and the model's own tokens [..., N]."""
        flags = is_text.flatten(0, -2)
        rows = torch.zeros(len(flags), WIDTH, device=own.device)
        said = rows.index_add(0, flags.nonzero()[:, 0], self.said[own[is_text] % len(self.said)])
        heard = user_words.detach().softmax(-1)[..., 1:] @ self.heard
        return _GAIN * self.dropout(heard + said.view(heard.shape))

    def step(self, before: Tensor, news: Tensor) -> Tensor:
        return before * _kept(news.device).repeat_interleave(WIDTH // len(SPANS)) + news

    def scan(self, news: Tensor) -> Tensor:
        """`step` along the whole of [B, T, WIDTH]."""
        chunks = torch.arange(news.shape[1], device=news.device)
        fades = (_kept(news.device).log()[:, None, None] * (chunks[:, None] - chunks).clamp(0)).exp().tril()
        return torch.einsum("gts,bsgw->btgw", fades, news.unflatten(-1, (len(SPANS), -1))).flatten(-2)


def _kept(device: torch.device) -> Tensor:
    return 1 - 1 / torch.tensor(SPANS, device=device)
