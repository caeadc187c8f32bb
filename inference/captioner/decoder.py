"""The LSTM decoder with attention. The captioner and the describer are each one of these."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear
from torch.nn.utils.rnn import pad_sequence

from inference.captioner.vocabulary import PAD, Vocabulary
from inference.checkpoints import load_checkpoint, save_checkpoint

GRID_CELLS = 49
GRID_SIZE = 256
State = tuple[Tensor, Tensor, Tensor, Tensor]


@dataclass(frozen=True)
class Shape:
    hints: int  # how many SigLIP vectors come with the grid
    hint_size: int = 768
    width: int = 256
    hidden: int = 384
    dropout: float = 0.1


class Memory(NamedTuple):
    """What the decoder may look at while it writes."""

    summary: Tensor  # (pictures, width)
    items: Tensor  # (pictures, cells + hints, width)


class Decoder(nn.Module):
    """One LSTM follows the sentence and asks where to look; a second picks the next word."""

    hint_mean: Tensor
    hint_spread: Tensor

    def __init__(self, vocabulary: Vocabulary, shape: Shape) -> None:
        super().__init__()
        self.vocabulary, self.shape = vocabulary, shape
        width, hidden = shape.width, shape.hidden
        self.register_buffer("hint_mean", torch.zeros(shape.hint_size))
        self.register_buffer("hint_spread", torch.ones(()))
        self.embedding = nn.Parameter(torch.randn(len(vocabulary), width) * width**-0.5)
        self.word_bias = nn.Parameter(torch.zeros(len(vocabulary)))
        self.cell_in = nn.Sequential(nn.Linear(GRID_SIZE, width), nn.GELU())
        self.hint_in = nn.Linear(shape.hint_size, width)
        self.summarise = nn.Linear(shape.hint_size, width)
        self.follower = nn.LSTM(2 * width, hidden, batch_first=True)
        self.query = nn.Linear(hidden, width)
        self.speaker = nn.LSTM(hidden + width, hidden, batch_first=True)
        self.out = nn.Sequential(nn.Linear(2 * hidden + width, width), nn.LayerNorm(width))
        self.drop = nn.Dropout(shape.dropout)

    def fit_hint_scale(self, hints: Tensor) -> None:
        self.hint_mean.copy_(hints.mean(0))
        self.hint_spread.copy_((hints - hints.mean(0)).std())

    def look(self, grid: Tensor, hints: Tensor) -> Memory:
        """`grid` is (pictures, 49, 256); `hints` is (pictures, hints, size), nearest first."""
        hints = self.drop((hints - self.hint_mean) / self.hint_spread)
        nearer_counts_more = (-torch.arange(hints.shape[1])).to(hints).softmax(0)
        summary = self.summarise((hints * nearer_counts_more[:, None]).sum(1))
        return Memory(summary, torch.cat([self.cell_in(grid), self.hint_in(hints)], dim=1))

    def forward(
        self, tokens: Tensor, memory: Memory, state: State | None = None
    ) -> tuple[Tensor, Tensor, State]:
        """Features for `logits`, attention weights and the next state, for each token."""
        width = self.shape.width
        words = self.drop(nn.functional.embedding(tokens, self.embedding) * width**0.5)
        summary = memory.summary[:, None].expand_as(words)
        followed, first = self.follower(torch.cat([words, summary], -1), state and state[:2])
        followed = self.drop(followed)
        attention = (self.query(followed) @ memory.items.mT * width**-0.5).softmax(-1)
        seen = attention @ memory.items
        spoken, second = self.speaker(torch.cat([followed, seen], -1), state and state[2:])
        features = self.out(torch.cat([followed, self.drop(spoken), seen + summary], -1))
        return features, attention, (*first, *second)

    def logits(self, features: Tensor) -> Tensor:
        return linear(features, self.embedding, self.word_bias)

    def surprise(self, sentences: list[list[int]], memory: Memory, smoothing: float = 0) -> Tensor:
        """The negative log-likelihood of each encoded sentence."""
        tokens = pad_sequence([torch.tensor(s) for s in sentences], batch_first=True)
        tokens = tokens.to(self.embedding.device)
        features, _, _ = self(tokens[:, :-1], memory)
        real = tokens[:, 1:] != PAD
        logits = self.logits(features[real]).float()
        losses = cross_entropy(
            logits, tokens[:, 1:][real], reduction="none", label_smoothing=smoothing
        )
        return losses.new_zeros(real.shape).masked_scatter(real, losses).sum(1)

    def save(self, path: Path) -> None:
        facts = {"shape": asdict(self.shape), "vocabulary": self.vocabulary.words}
        save_checkpoint(path, self.state_dict(), facts)

    @classmethod
    def load(cls, path: Path) -> "Decoder":
        tensors, facts = load_checkpoint(path)
        decoder = cls(Vocabulary(facts["vocabulary"]), Shape(**facts["shape"]))
        decoder.load_state_dict(tensors)
        return decoder.eval()
