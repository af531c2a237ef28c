"""The network that is shipped: a small transformer over whole words."""

import random
from itertools import groupby

import torch
from torch import nn
from torch.nn import functional

from everypage.notices.duties.classifier import MOST_TOKENS, WEIGHTS

WIDTH, HEADS, LAYERS, BATCH = 128, 4, 3, 96
RATE, WARM_SHARE, WORDS_HIDDEN = 2e-3, 0.05, 0.03  # the last teaches what an unknown word means


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.out = nn.Linear(WIDTH, WIDTH)
        self.feed = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        count, length, _ = states.shape
        parts = self.mix(states).view(count, length, 3, HEADS, WIDTH // HEADS)
        query, key, value = parts.permute(2, 0, 3, 1, 4).unbind()
        heeded = (query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5).softmax(-1) @ value
        states = states + self.out(heeded.transpose(1, 2).reshape(count, length, WIDTH))
        return states + self.feed(states)


class Student(nn.Module):
    """`meanings` are the teacher's. They stay fixed, so a word never seen is like its synonyms."""

    def __init__(self, meanings: torch.Tensor) -> None:
        super().__init__()
        centred = functional.normalize(meanings - meanings.mean(0))
        table = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:WIDTH].T
        table = functional.normalize(table) * WIDTH**0.5
        self.register_buffer("table", (32 * table).round().clamp(-127, 127).to(torch.int8))
        self.widen = nn.Linear(WIDTH, WIDTH)
        self.beside = nn.Linear(WIDTH, WIDTH, bias=False)  # of the word before
        self.places = nn.Parameter(torch.randn(MOST_TOKENS, WIDTH) * 0.2)
        self.layers = nn.Sequential(*(Layer() for _ in range(LAYERS)), nn.LayerNorm(WIDTH))
        self.head = nn.Linear(WIDTH, 3)

    def forward(self, numbers: torch.Tensor) -> torch.Tensor:
        words = self.table[numbers].float() / 32
        states = self.widen(words) + self.beside(functional.pad(words, (0, 0, 1, -1)))
        scores = self.head(self.layers(states + self.places[: numbers.shape[1]]).mean(1))
        return scores.float() if self.training else scores.softmax(1)

    def learn(self, rows: list[list[int]], chances: torch.Tensor, epochs: int) -> None:
        batches = [batch for _ in range(epochs) for batch in _batches(rows)]
        optimiser = torch.optim.AdamW(self.parameters(), RATE, weight_decay=0.05, fused=True)
        self.train()
        for step, places in enumerate(batches):
            done = step / len(batches)
            optimiser.param_groups[0]["lr"] = RATE * min(done / WARM_SHARE, 1) * (1 - done)
            numbers = torch.tensor([rows[at] for at in places])
            with torch.autocast("cpu", torch.bfloat16):
                scores = self(numbers * (torch.rand(numbers.shape) > WORDS_HIDDEN))
            optimiser.zero_grad()
            (functional.cross_entropy(scores, chances[places], reduction="sum") / BATCH).backward()
            optimiser.step()
        self.eval()

    def export(self) -> None:
        torch.onnx.export(
            self,
            (torch.zeros(2, 5, dtype=torch.int64),),
            WEIGHTS,
            input_names=["words"],
            dynamic_axes={"words": {0: "sentences", 1: "length"}},
            dynamo=False,
        )


def _batches(rows: list[list[int]]) -> list[list[int]]:
    order = sorted(random.sample(range(len(rows)), len(rows)), key=lambda at: len(rows[at]))
    groups = [list(same) for _, same in groupby(order, lambda at: len(rows[at]))]
    found = [same[at : at + BATCH] for same in groups for at in range(0, len(same), BATCH)]
    return random.sample(found, len(found))
