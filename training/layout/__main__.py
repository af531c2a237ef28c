"""Trains the layout's network as recipe.toml says, and exports it: `python -m training.layout`."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from everypage.layout.page.features import Features
from everypage.layout.page.judgement import ROLES, WEIGHTS
from training import recipe
from training.layout import stock
from training.layout.examples import Example
from training.layout.network import Layout
from training.layout.noise import roughened
from training.layout.targets import lesson
from training.losses import half_precision
from training.optimiser import Optimiser

PEAK_RATE, WARM_UP_STEPS = 4e-3, 100
HELD_OUT, ROUGH_COPIES = 200, 2
REAL_SHARE = 0.15  # of the pages shown
JITTER = 0.06  # of the traits and relations, which lie within about 2 of 0
BLURRED_SHARE = 0.04  # of the words' shapes, which are made another
# A heading or a note is a line or two and counts for as much as a long table.
ROLE_WEIGHTS = torch.tensor([{"table": 0.5, "paragraph": 1.0}.get(role, 2.0) for role in ROLES])

Lesson = list[Tensor]  # the features and then the targets


def lessons(examples: list[Example], copies: int) -> list[Lesson]:
    shown = [*examples, *(roughened(each) for each in examples * copies)]
    arrays = ([*features, *targets] for features, targets in map(lesson, shown))
    return [
        [torch.from_numpy(a.astype(np.float16 if a.dtype.kind == "f" else np.int16)) for a in each]
        for each in arrays
    ]


def batch(pages: list[Lesson]) -> tuple[list[Tensor], list[Tensor]]:
    columns = [torch.cat(column) for column in zip(*pages, strict=True)]
    traits, shapes, neighbours, relations, groups, *targets = (
        c.float() if c.is_floating_point() else c.long() for c in columns
    )
    sizes = torch.tensor([len(page[0]) for page in pages])
    starts = (sizes.cumsum(0) - sizes).repeat_interleave(sizes)
    return [
        traits,
        shapes,
        neighbours + starts[:, None],
        relations,
        groups + starts[:, None],
        starts,
    ], targets


def loss_of(answers: tuple[Tensor, ...], targets: list[Tensor]) -> Tensor:
    total = functional.nll_loss(answers[0], targets[0], ROLE_WEIGHTS, ignore_index=-1)
    for odds, truth, weight in zip(answers[1:], targets[1:], (2, 5), strict=True):
        missed = functional.binary_cross_entropy_with_logits(
            odds, truth.clamp(0).float(), truth >= 0, reduction="sum"
        )
        total = total + weight * missed / (truth >= 0).sum().clamp(1)
    return total


def trained(
    drawn: list[Lesson], real: list[Lesson], held: list[Lesson], plan: dict[str, int]
) -> Layout:
    network = Layout(drawn[0][0].shape[1], drawn[0][3].shape[2])
    optimiser, steps = Optimiser(network, 1.0), plan["steps"]
    for step in range(1, steps + 1):
        sources = random.choices(
            [drawn, real or drawn], [1 - REAL_SHARE, REAL_SHARE], k=plan["batch"]
        )
        inputs, targets = batch([random.choice(source) for source in sources])
        shapes = inputs[1]
        inputs[1] = shapes.where(
            torch.rand(shapes.shape) > BLURRED_SHARE, shapes[torch.randperm(len(shapes))]
        )
        for at in 0, 3:  # drawn pages are more regular than real ones
            inputs[at] = inputs[at] + JITTER * torch.randn_like(inputs[at])
        network.zero_grad()
        with half_precision(shapes):
            answers = network(*inputs)
        loss_of(tuple(each.float() for each in answers), targets).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step(PEAK_RATE * min(step / WARM_UP_STEPS, 1, 1.25 * (1 - step / steps)))
        if step % (steps // 10) == 0:
            print(f"step {step}: {report(network, held)}", flush=True)
    return network.eval()


@torch.no_grad()
def report(network: Layout, held: list[Lesson]) -> str:
    inputs, targets = batch(held)
    roles, flags, ties = answers = network(*inputs)
    pairs = {
        "roles": (roles.argmax(1), targets[0]),
        "flags": (flags > 0, targets[1]),
        "ties": (ties > 0, targets[2]),
    }
    wrong = (
        f"{name} {(given != truth)[truth >= 0].float().mean():.2%}"
        for name, (given, truth) in pairs.items()
    )
    return f"loss {loss_of(answers, targets):.3f}, wrong {', '.join(wrong)}"


def export(network: Layout, page: Lesson) -> None:
    torch.onnx.export(
        network,
        tuple(batch([page])[0][:-1]),
        WEIGHTS,
        input_names=list(Features._fields),
        dynamic_axes={name: {0: "phrases"} for name in Features._fields},
        dynamo=False,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.layout", description=__doc__)
    parser.add_argument("documents", nargs="*", type=Path, help="tagged PDFs to learn from too")
    given, plan = parser.parse_args(), recipe.plan("layout")
    torch.set_num_threads(1)
    pages, tagged = (
        list(stock.drawn(plan["seed"], plan["pages"])),
        list(stock.real(sorted(given.documents))),
    )
    random.seed(plan["seed"])
    torch.manual_seed(plan["seed"])
    held_out = lessons(pages[:HELD_OUT], 0)
    export(
        trained(
            lessons(pages[HELD_OUT:], ROUGH_COPIES), lessons(tagged, ROUGH_COPIES), held_out, plan
        ),
        held_out[0],
    )
