"""The parts that read and write codec frames.

They see a code as Mimi's own frozen vector for it. Codes that sound alike then start out alike, which a
table learnt from scratch would need hundreds of hours to discover.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from talkover.release.columns import CODEBOOK_SIZE

WIDTH = 256
"""Of Mimi's code vectors, and of the small layers around the backbone."""
_SPAN, _LAYERS = 8, 2
REACH = _SPAN + _LAYERS
"""The chunks that the ear takes in at once, the current one included."""
_SEMANTIC_ONLY, _STRETCH = 0.3, 48
"""Training hears this share of its stretches of so many chunks without the acoustic codes, by which it
would know their voices."""
_UNHEARD = 0.1
"""The share of frames that training blanks."""


class Codebooks(nn.Module):
    vectors: Tensor

    def __init__(self, count: int) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.zeros(count, CODEBOOK_SIZE, WIDTH))

    def adopt(self, mimi: nn.Module) -> None:
        quantizer = mimi.get_submodule("quantizer")
        layers = [layer for part in quantizer.children() for layer in part.get_submodule("layers").children()]
        books = torch.stack([layer.codebook.embed for layer in layers[: len(self.vectors)]])  # type: ignore
        # The acoustic books refine one another, so they keep their relative sizes.
        self.vectors.copy_(torch.cat([books[:1] / books[0].std(), books[1:] / books[1].std()]))

    def forward(self, codes: Tensor) -> Tensor:
        """[..., K] to [..., K, 2 * WIDTH], semantic on the left and acoustic on the right.
        A frame is the sum of its codes."""
        vectors = self.vectors[torch.arange(len(self.vectors), device=codes.device), codes]
        semantic = functional.pad(vectors[..., :1, :], (0, WIDTH))
        return torch.cat([semantic, functional.pad(vectors[..., 1:, :], (WIDTH, 0))], -2)

    def frames(self, codes: Tensor) -> Tensor:
        """That sum, [..., 2 * WIDTH], without the padding."""
        semantic, *acoustic = (book[code] for book, code in zip(self.vectors, codes.unbind(-1), strict=True))
        return torch.cat([semantic, sum(acoustic[1:], acoustic[0])], -1)


class Ear(nn.Module):
    """Causal convolutions over the last second or so, which spare the backbone learning to find it."""

    def __init__(self) -> None:
        super().__init__()
        self.frame = nn.Sequential(nn.Dropout(0.4), nn.Linear(2 * WIDTH, WIDTH // 2), nn.GELU())
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, WIDTH))
            for _ in range(_LAYERS)
        )
        self.recent = nn.Conv1d(WIDTH, WIDTH, _SPAN)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        """[B, T, 2, 2 * WIDTH] to [B, T, WIDTH]."""
        if self.training:
            stretch = torch.arange(frames.shape[1], device=frames.device) // _STRETCH
            kept = torch.rand(*frames.shape[:2], 1, 1, device=frames.device)[:, stretch] > _SEMANTIC_ONLY
            frames = frames * (kept | (torch.arange(2 * WIDTH, device=frames.device) < WIDTH))
            frames = frames * (torch.rand(*frames.shape[:3], 1, device=frames.device) > _UNHEARD)
        chunks = self.frame(frames).flatten(-2)
        for layer in self.layers:
            now = functional.layer_norm(chunks, (WIDTH,))
            chunks = chunks + layer(torch.cat([functional.pad(now, (0, 0, 1, -1)), now], -1))
        recent = self.recent(functional.pad(chunks.mT, (_SPAN - 1, 0))).mT
        return self.norm(chunks + functional.gelu(recent))


class AudioHead(nn.Module):
    """Predicts a chunk's codes in order, each from the frame before and the codes so far in its own."""

    def __init__(self, codebooks: int) -> None:
        super().__init__()
        self.slot = nn.Parameter(torch.zeros(2, codebooks, WIDTH))
        self.before = nn.Linear(2 * WIDTH, WIDTH)
        self.so_far = nn.Linear(2 * WIDTH, WIDTH)
        self.out = nn.Sequential(nn.GELU(), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH))

    def forward(self, books: Codebooks, state: Tensor, previous: Tensor, codes: Tensor) -> Tensor:
        """Logits [N, 2, K, codes], from state [N, WIDTH] and the codes of the last chunk and of this."""
        vectors = books(codes)
        before = torch.stack([books.frames(previous[:, 1]), vectors[:, 0].sum(-2)], 1)
        context = (state[:, None] + self.before(before))[:, :, None] + self.slot
        query = self.out(context + self.so_far(vectors.cumsum(-2) - vectors))
        return torch.einsum("nfkw,kcw->nfkc", query, books.vectors)

    def sample(
        self, books: Codebooks, state: Tensor, previous: Tensor, temperature: float, noise: torch.Generator
    ) -> Tensor:
        """One chunk's codes [2, K], from state [WIDTH] and the last chunk's codes."""
        codes = torch.zeros_like(previous)
        before = books.frames(previous[1])
        for frame, slots in enumerate(self.slot):
            context, so_far = state + self.before(before), torch.zeros_like(before)
            for book, slot in enumerate(slots):
                logits = books.vectors[book] @ self.out(context + slot + self.so_far(so_far))
                codes[frame, book] = draw(logits, temperature, noise)
                so_far = books(codes[frame])[: book + 1].sum(0)
            before = so_far
        return codes


def draw(logits: Tensor, temperature: float, noise: torch.Generator) -> int:
    return int(torch.multinomial((logits.float() / temperature).softmax(-1).cpu(), 1, generator=noise))
