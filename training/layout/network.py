"""The network: each phrase hears from its neighbours and its groups, several times over."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from everypage.layout.page.judgement import ROLES
from everypage.layout.page.shapes import NO_WORD

WIDTH, MESSAGE, SUMMARY, TIE, ROUNDS = 96, 20, 12, 48, 6
NEIGHBOURS, GROUPS, FLAGS, TIES = 6, 5, 3, 3  # the groups are the page's four, and the page


def _pooled(values: Tensor, groups: Tensor) -> Tensor:
    """Return the mean of each row's group. No group's number reaches the count of rows."""
    counted = functional.pad(values.float(), (0, 1), value=1.0)
    totals = torch.zeros_like(counted).scatter_add(0, groups[:, None].expand_as(counted), counted)
    totals = totals.index_select(0, groups)
    return (totals[:, :-1] / totals[:, -1:]).to(values.dtype)


class Round(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.normal = nn.LayerNorm(WIDTH)
        self.parts = [NEIGHBOURS * MESSAGE, NEIGHBOURS * MESSAGE, GROUPS * SUMMARY, WIDTH // 2]
        self.outward = nn.Linear(WIDTH, sum(self.parts), bias=False)
        self.related = nn.Linear(relations, 2 * MESSAGE)
        self.inward = nn.Linear(sum(self.parts[1:]), WIDTH, bias=False)
        self.mixed = nn.Linear(WIDTH, WIDTH, bias=False)

    def forward(self, state: Tensor, senders: Tensor, relations: Tensor, groups: Tensor) -> Tensor:
        heard, said, shared, own = self.outward(self.normal(state)).split(self.parts, 1)
        shift, gate = self.related(relations).chunk(2, 1)
        messages = said.reshape(-1, MESSAGE).index_select(0, senders) * gate.sigmoid()
        messages = (messages + heard.reshape(-1, MESSAGE) + shift).relu()
        summaries = _pooled(shared.reshape(-1, SUMMARY).relu(), groups)
        parts = (
            messages.reshape(-1, self.parts[1]),
            summaries.reshape(-1, self.parts[2]),
            own.relu(),
        )
        return state + self.mixed(self.inward(torch.cat(parts, 1)).relu())


class Layout(nn.Module):
    """Takes `Features`, and for several pages at once also each phrase's page."""

    def __init__(self, traits: int, relations: int) -> None:
        super().__init__()
        self.shapes = nn.Embedding(NO_WORD + 1, 12)
        self.entry = nn.Sequential(
            nn.Linear(traits + 3 * 12 + NEIGHBOURS * relations, WIDTH, bias=False),
            nn.LayerNorm(WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH, bias=False),
        )
        self.rounds = nn.ModuleList(Round(relations) for _ in range(ROUNDS))
        self.normal = nn.LayerNorm(WIDTH)
        self.named = nn.Linear(WIDTH, len(ROLES) + FLAGS)
        self.ends = nn.Linear(WIDTH, (NEIGHBOURS + 1) * TIE, bias=False)
        self.related = nn.Linear(relations, TIE)
        self.tied = nn.Sequential(
            nn.ReLU(), nn.Linear(TIE, TIE, bias=False), nn.ReLU(), nn.Linear(TIE, TIES)
        )

    def forward(
        self,
        traits: Tensor,
        shapes: Tensor,
        neighbours: Tensor,
        relations: Tensor,
        groups: Tensor,
        pages: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        state = self.entry(
            torch.cat([traits, self.shapes(shapes).flatten(1), relations.flatten(1)], 1)
        )
        groups = torch.cat([groups, groups[:, :1] * 0 if pages is None else pages[:, None]], 1)
        groups = (groups * GROUPS + torch.arange(GROUPS)).flatten()
        senders = (neighbours * NEIGHBOURS + torch.arange(NEIGHBOURS)).flatten()
        relations = relations.flatten(0, 1)
        for each in self.rounds:
            state = each(state, senders, relations, groups)
        state = self.normal(state)
        roles, flags = self.named(state).split([len(ROLES), FLAGS], 1)
        near, far = self.ends(state).split([NEIGHBOURS * TIE, TIE], 1)
        ends = near.reshape(-1, TIE) + far.index_select(0, neighbours.flatten())
        ties = self.tied(ends + self.related(relations)).reshape(-1, NEIGHBOURS, TIES)
        return roles.log_softmax(1), flags, ties
