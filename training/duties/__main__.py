"""Trains the classifier of duties: `python -m training.duties FOLDER`, of notices as text.

It downloads the teacher's encoder from Hugging Face. What each step makes is kept in assets/duties.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from everypage.notices.duties.classifier import LEAD_ENDS, UNKNOWN, VOCABULARY, Sentence, tokens
from training import recipe
from training.duties import labels
from training.duties.student import Student
from training.duties.teacher import Teacher

KEPT = Path(__file__).parents[1] / "assets" / "duties"
COMMON_PIECES, FEWEST_USES = 20_000, 4  # the encoder's commonest words, and the notices' own
VARIANTS = 4  # of each labelled sentence, since only the written ones speak of modern grants


def kept(name: str, make: Callable[[], Any]) -> Any:
    if not (path := KEPT / f"{name}.pt").exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        torch.save(make(), path)
    return torch.load(path)


def lessons(folder: Path, known: list[Sentence]) -> list[Sentence]:
    found = list(dict.fromkeys(labels.unlabelled(folder)))
    found = [labels.in_dialect(each) if random.random() < 0.5 else each for each in found]
    for _ in range(VARIANTS):
        others = random.sample(known, len(known))
        found += map(labels.spliced, map(labels.in_dialect, known), others, strict=True)
    return list(dict.fromkeys([*found, *map(labels.in_dialect, known)]))


def main(folder: Path) -> None:
    plan, examples = recipe.plan("duties"), list(labels.labelled(folder))
    random.seed(plan["seed"])
    torch.manual_seed(plan["seed"])
    teacher, known = Teacher(), [sentence for sentence, _ in examples]

    def tuned() -> dict[str, torch.Tensor]:
        teacher.learn(examples, plan["teacher_epochs"])
        return teacher.state_dict()

    teacher.load_state_dict(kept("teacher", tuned))
    others = kept("sentences", lambda: lessons(folder, known))
    taught = kept("chances", lambda: teacher.judge(others))
    given = 0.9 * torch.eye(3)[[label for _, label in examples]] + 0.1 / 3
    split = [tokens(*each) for each in [*others, *known, *known]]
    uses = Counter(word for each in split for word in each)
    common = [w for w, at in teacher.tokenizer.vocab.items() if at < COMMON_PIECES and w.isalpha()]
    own = [word for word in uses if uses[word] >= FEWEST_USES]
    words = [UNKNOWN, *sorted({LEAD_ENDS, *own, *filter(str.isascii, common)})]
    numbers = {word: at for at, word in enumerate(words)}
    special = {UNKNOWN: "[UNK]", LEAD_ENDS: "[SEP]"}
    student = Student(teacher.meanings([special.get(word, word) for word in words]))
    rows = [[numbers.get(word, 0) for word in each] for each in split]
    print(f"{len(rows)} sentences, {len(words)} words", flush=True)
    student.learn(rows, torch.cat([taught, given, given]), plan["epochs"])
    student.export()
    VOCABULARY.write_text("\n".join(words) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.duties", description=__doc__)
    parser.add_argument("folder", type=Path)
    torch.set_num_threads(1)
    main(parser.parse_args().folder)
