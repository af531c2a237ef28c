"""A pretrained sentence encoder, tuned on the labels. It is too slow to ship, so it teaches."""

import random
from collections.abc import Iterator

import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from everypage.notices.duties.classifier import Sentence

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MOST_TOKENS, LEAD_CHARACTERS, BATCH = 64, 120, 32
RATE, HEAD_RATE, WARM_STEPS = 1.2e-4, 1e-3, 40


class Teacher(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.encoder = AutoModel.from_pretrained(ENCODER)
        self.encoder.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 3)

    def forward(self, sentences: list[Sentence]) -> torch.Tensor:
        texts = [
            f"{lead[-LEAD_CHARACTERS:]} [SEP] " * bool(lead) + text for text, lead in sentences
        ]
        given = self.tokenizer(
            texts, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**given).last_hidden_state
        mask = given["attention_mask"][..., None]
        return self.head((states.float() * mask).sum(1) / mask.sum(1))

    def learn(self, examples: list[tuple[Sentence, int]], epochs: int) -> None:
        tuned = [each for each in self.encoder.parameters() if each.requires_grad]
        optimiser = torch.optim.AdamW(
            [{"params": tuned, "lr": RATE}, {"params": self.head.parameters(), "lr": HEAD_RATE}]
        )
        steps = epochs * (len(examples) // BATCH + 1)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min(step / WARM_STEPS, 1) * (1 - step / steps)
        )
        self.train()
        for _ in range(epochs):
            for places in _of_like_length([sentence for sentence, _ in examples], 60):
                sentences, labels = zip(*(examples[at] for at in places), strict=True)
                scores = self(list(sentences))
                loss = functional.cross_entropy(scores, torch.tensor(labels), label_smoothing=0.05)
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                schedule.step()

    @torch.no_grad()
    def judge(self, sentences: list[Sentence]) -> torch.Tensor:
        self.eval()
        chances = torch.zeros(len(sentences), 3)
        for places in _of_like_length(sentences, 0):
            chances[places] = self([sentences[at] for at in places]).softmax(1)
        return chances

    @torch.no_grad()
    def meanings(self, words: list[str]) -> torch.Tensor:
        """Return each word's embedding: the mean of its pieces'."""
        table = self.encoder.embeddings.word_embeddings.weight
        pieces = self.tokenizer(words, add_special_tokens=False)["input_ids"]
        return torch.stack(
            [table[each or [self.tokenizer.unk_token_id]].mean(0) for each in pieces]
        )


def _of_like_length(sentences: list[Sentence], jitter: int) -> Iterator[list[int]]:
    sizes = [len(a) + min(len(b), LEAD_CHARACTERS) + random.random() * jitter for a, b in sentences]
    order = sorted(range(len(sentences)), key=sizes.__getitem__)
    batches = [order[at : at + BATCH] for at in range(0, len(order), BATCH)]
    return iter(random.sample(batches, len(batches)))
