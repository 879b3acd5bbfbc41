"""PPO whose minibatch step is one compiled graph.

With batches of 64 and a small network, nearly all of a step's time is overhead.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import Tensor


class CompiledPPO(PPO):
    """Makes the same updates as its parent, for discrete actions."""

    def train(self) -> None:
        optimizer, buffer = self.policy.optimizer, self.rollout_buffer
        self._update_learning_rate(optimizer)
        names = ("observations", "actions", "log_probs", "advantages", "returns")
        columns = [
            buffer.to_torch(buffer.swap_and_flatten(getattr(buffer, each))) for each in names
        ]
        weights = {name: each.detach() for name, each in self._loss.named_parameters()}
        for each in self._loss.parameters():
            optimizer.state[each] = optimizer.state[each] or {
                "step": each.new_zeros(()),
                "exp_avg": torch.zeros_like(each),
                "exp_avg_sq": torch.zeros_like(each),
            }
        moments = [optimizer.state[each] for each in self._loss.parameters()]
        rate = torch.tensor(optimizer.param_groups[0]["lr"], device=self.device)
        losses = []
        with torch.no_grad():
            for _ in range(self.n_epochs):
                order = buffer.to_torch(np.random.permutation(len(columns[0])))  # noqa: NPY002
                for rows in torch.split(order, self.batch_size):
                    losses.append(self._step(weights, moments, rate, columns, rows))
        self._n_updates += self.n_epochs
        self.logger.record("train/loss", torch.stack(losses).mean().item())

    @cached_property
    def _loss(self) -> "_Loss":
        clip_range: Any = self.clip_range
        return _Loss(self.policy, clip_range(1.0), self.vf_coef, self.ent_coef)

    @cached_property
    def _step(self) -> Callable[..., Tensor]:
        loss, most_norm = self._loss, self.max_grad_norm
        adam = self.policy.optimizer.defaults
        (decay, square_decay), epsilon = adam["betas"], adam["eps"]

        def step(
            weights: dict[str, Tensor],
            moments: list[dict[str, Tensor]],
            rate: Tensor,
            columns: list[Tensor],
            rows: Tensor,
        ) -> Any:
            batch = tuple(column[rows] for column in columns)
            gradients, value = torch.func.grad_and_value(
                lambda at: torch.func.functional_call(loss, at, batch)
            )(weights)
            norm = torch.stack([each.square().sum() for each in gradients.values()]).sum().sqrt()
            clipping = (most_norm / (norm + 1e-6)).clamp(max=1)
            # torch's own Adam breaks the graph.
            for (name, weight), moment in zip(weights.items(), moments, strict=True):
                gradient, count = gradients[name] * clipping, moment["step"].add_(1)
                mean = moment["exp_avg"].lerp_(gradient, 1 - decay) / (1 - decay**count)
                square = moment["exp_avg_sq"].lerp_(gradient.square(), 1 - square_decay)
                weight -= rate * mean / ((square / (1 - square_decay**count)).sqrt() + epsilon)
            return value

        return torch.compile(step, fullgraph=True, dynamic=False)

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "_loss", "_step"]


class _Loss(torch.nn.Module):
    def __init__(
        self, policy: ActorCriticPolicy, clip_range: float, vf_coef: float, ent_coef: float
    ) -> None:
        super().__init__()
        self.features, self.body = policy.features_extractor, policy.mlp_extractor
        self.action_head, self.value_head = policy.action_net, policy.value_net
        self._clip_range, self._vf_coef, self._ent_coef = clip_range, vf_coef, ent_coef

    def forward(
        self, seen: Tensor, actions: Tensor, old_log_probs: Tensor, gains: Tensor, returns: Tensor
    ) -> Any:
        for_action, for_value = self.body(self.features(seen))
        log_probs = self.action_head(for_action).log_softmax(1)
        ratio = (log_probs.gather(1, actions.long()) - old_log_probs).exp()
        if len(gains) > 1:
            gains = (gains - gains.mean()) / (gains.std() + 1e-8)
        clipped = ratio.clamp(1 - self._clip_range, 1 + self._clip_range)
        entropy = -(log_probs.exp() * log_probs).sum(1).mean()
        value_error = (self.value_head(for_value) - returns).square().mean()
        objective = torch.minimum(gains * ratio, gains * clipped).mean()
        return self._vf_coef * value_error - objective - self._ent_coef * entropy
