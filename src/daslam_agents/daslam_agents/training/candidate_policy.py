"""The actor and the critic for a task whose actions are candidates."""

from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from daslam_env.tasks.candidates import ROW_FEATURES, SCORE_SPAN, TABLE_WIDTH
from daslam_env.tasks.hints import HINTS_WIDTH
from daslam_env.teaching import MOST_REGRET
from daslam_native import CANDIDATE_ROWS

_HEADS = 4
_REGRET_PER_LOGIT = 0.05
_FIRST_SHARPNESS = 7.0  # logits per unit of viewpoint's score


class CandidatePolicy(MaskableActorCriticPolicy):
    """`net_arch` gives the width, and a round of attention for each entry."""

    # The weight in the loss of following the teacher, over that of entropy.
    imitation = 0.0

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        """PPO maximises the entropy returned, so the loss of imitation is taken from it.

        That loss fits the logits to the teacher's regrets, so it teaches of every candidate.
        """
        values, log_probs, entropy = super().evaluate_actions(obs, actions, action_masks)
        distribution: Any = self.action_dist
        choice, is_offered = distribution.distribution, _read_table(obs)[2]
        # Most where it matters, and a little everywhere, so that none is ruled out for good.
        weights = 0.6 * choice.probs.detach() + 0.4 * is_offered / is_offered.sum(1, keepdim=True)
        regrets = MOST_REGRET * obs[:, -HINTS_WIDTH:][:, :CANDIDATE_ROWS]
        errors = (_REGRET_PER_LOGIT * choice.logits + regrets) * is_offered
        errors = errors - (weights * errors).sum(1, keepdim=True)
        return values, log_probs, entropy - self.imitation * (weights * errors.square()).sum(1)

    def _build(self, lr_schedule: Schedule) -> None:
        assert isinstance(self.net_arch, list)
        self.mlp_extractor: Any = _ActorAndCritic(self.features_dim, self.net_arch)
        self.action_net, self.value_net = nn.Identity(), nn.Identity()  # type: ignore[assignment]
        options: dict[str, Any] = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **options)


class _ActorAndCritic(nn.Module):
    def __init__(self, inputs: int, layers: list[int]) -> None:
        super().__init__()
        self.policy_net = _Actor(inputs - HINTS_WIDTH - TABLE_WIDTH, layers)
        self.value_net = _Critic(inputs - CANDIDATE_ROWS - TABLE_WIDTH, layers)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(observations), self.forward_critic(observations)

    def forward_actor(self, observations: Tensor) -> Any:
        return self.policy_net(observations[:, :-HINTS_WIDTH])

    def forward_critic(self, observations: Tensor) -> Any:
        return self.value_net(observations)


class _Actor(nn.Module):
    """It begins as `viewpoint`, and learns what to add to each score."""

    def __init__(self, shared_features: int, layers: list[int]) -> None:
        super().__init__()
        self.encoder = _Encoder(ROW_FEATURES, shared_features, layers)
        self.head, self.shortcut = nn.Linear(layers[0], 1), nn.Linear(ROW_FEATURES, 1)
        for weight in (*self.head.parameters(), *self.shortcut.parameters()):
            nn.init.zeros_(weight)

    def forward(self, observations: Tensor) -> Any:
        rows, between, is_offered = _read_table(observations)
        encoded = self.encoder(rows, observations[:, TABLE_WIDTH:], between, is_offered)
        # The factor lets steps of Adam's size move the logits.
        learned = 6 * (self.head(encoded) + self.shortcut(_centred(rows)))
        return (learned + _FIRST_SHARPNESS * SCORE_SPAN * (rows[..., :1] - 0.5)).squeeze(2)


class _Critic(nn.Module):
    def __init__(self, shared_features: int, layers: list[int]) -> None:
        super().__init__()
        width = layers[0]
        self.encoder = _Encoder(ROW_FEATURES + 1, shared_features, layers)
        self.head = nn.Sequential(
            nn.Linear(2 * width + shared_features, 2 * width), nn.SiLU(), nn.Linear(2 * width, 1)
        )

    def forward(self, observations: Tensor) -> Any:
        rows, between, is_offered = _read_table(observations)
        seen, hints = observations[:, TABLE_WIDTH:-HINTS_WIDTH], observations[:, -HINTS_WIDTH:]
        rows = torch.cat([rows, hints[:, :CANDIDATE_ROWS, None]], 2)
        shared = torch.cat([seen, hints[:, CANDIDATE_ROWS:]], 1)
        encoded = self.encoder(rows, shared, between, is_offered) * is_offered[..., None]
        return self.head(torch.cat([encoded.mean(1), encoded.amax(1), _centred(shared)], 1))


class _Encoder(nn.Module):
    def __init__(self, row_features: int, shared_features: int, layers: list[int]) -> None:
        super().__init__()
        width = layers[0]
        self.rows, self.shared = nn.Linear(row_features, width), nn.Linear(shared_features, width)
        self.rounds = nn.ModuleList(_Attention(width) for _ in layers)

    def forward(self, rows: Tensor, shared: Tensor, between: Tensor, is_offered: Tensor) -> Any:
        encoded = torch.relu(self.rows(_centred(rows)) + self.shared(_centred(shared))[:, None])
        for attention in self.rounds:
            encoded = attention(encoded, between, is_offered)
        return encoded


class _Attention(nn.Module):
    """Each head weighs the other candidates by what they are, and by how far off they lie."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.shortness = nn.Parameter(torch.linspace(0, 3, _HEADS)[:, None, None])
        self.appeal = nn.Linear(width, _HEADS)
        self.message = nn.Linear(width, width // _HEADS * _HEADS)
        self.own = nn.Linear(width, width)
        self.heard = nn.Linear(width // _HEADS * _HEADS + _HEADS, width)

    def forward(self, encoded: Tensor, between: Tensor, is_offered: Tensor) -> Any:
        appeal = 2 * self.appeal(encoded).transpose(1, 2) - 30 * (1 - is_offered[:, None])
        weights = (appeal[:, :, None] - self.shortness * (4 * between[:, None])).softmax(3)
        messages = self.message(encoded).unflatten(2, (_HEADS, -1)).transpose(1, 2)
        reach = _centred((weights * between[:, None]).sum(3, keepdim=True))
        heard = torch.cat([weights @ messages, reach], 3).transpose(1, 2).flatten(2)
        return encoded + torch.relu(self.own(encoded) + self.heard(heard))


def _read_table(observations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    table = torch.unflatten(observations[:, :TABLE_WIDTH], 1, (CANDIDATE_ROWS, -1))
    # After its score, a row begins with a flag for each kind of candidate.
    return table[..., :ROW_FEATURES], table[..., ROW_FEATURES:], table[..., 1:4].sum(2)


def _centred(values: Tensor) -> Tensor:
    return 4 * (values - 0.35)
