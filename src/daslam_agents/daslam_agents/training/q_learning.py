"""DQN with the improvements that Stable-Baselines3 leaves out: double targets, and dueling."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import DQN
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from stable_baselines3.dqn.policies import DQNPolicy, QNetwork
from torch import Tensor, nn
from torch.nn import functional


def duel(value: Tensor, advantages: Tensor) -> Tensor:
    return value + advantages - advantages.mean(1, keepdim=True)


class QPolicy(DQNPolicy):
    """Its methods are what a network of another kind may change about learning."""

    def allowed(self, observations: Tensor) -> Tensor:
        assert hasattr(self.action_space, "n")
        return observations.new_ones(
            (len(observations), int(self.action_space.n)), dtype=torch.bool
        )

    def varied(self, samples: ReplayBufferSamples) -> ReplayBufferSamples:
        return samples

    def values_and_side_loss(self, observations: Tensor) -> tuple[Tensor, Tensor | float]:
        return self.q_net(observations), 0.0

    def best(self, observations: Tensor, values: Tensor) -> Tensor:
        return values.masked_fill(~self.allowed(observations), -torch.inf).argmax(1)

    def _predict(self, obs: Any, deterministic: bool = True) -> Tensor:
        return self.best(obs, self.q_net(obs))


class DuelingPolicy(QPolicy):
    def make_q_net(self) -> QNetwork:
        network = super().make_q_net()
        last: Any = network.q_net[-1]
        network.q_net[-1] = _DuelingHead(last.in_features, last.out_features)
        return network.to(self.device)


class _DuelingHead(nn.Linear):
    def __init__(self, features: int, actions: int) -> None:
        super().__init__(features, 1 + actions)

    def forward(self, features: Tensor) -> Tensor:
        both = super().forward(features)
        return duel(both[:, :1], both[:, 1:])


class QLearning(DQN):
    policy: QPolicy
    is_double = False  # the online network picks the next action, and the target one values it

    def train(self, gradient_steps: int, batch_size: int = 100) -> None:
        policy, buffer = self.policy, self.replay_buffer
        assert buffer is not None
        self._update_learning_rate(policy.optimizer)
        policy.set_training_mode(True)
        for _ in range(gradient_steps):
            samples = policy.varied(buffer.sample(batch_size))
            values, side_loss = policy.values_and_side_loss(samples.observations)
            taken = values.gather(1, samples.actions.long())
            loss = functional.smooth_l1_loss(taken, self.targets(samples)) + side_loss
            policy.optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(self.q_net.parameters(), self.max_grad_norm, foreach=True)
            policy.optimizer.step()
        self._n_updates += gradient_steps
        self.logger.record("train/n_updates", self._n_updates)
        self.logger.record_mean("train/loss", loss.item())

    @torch.no_grad()
    def targets(self, samples: ReplayBufferSamples) -> Tensor:
        after = samples.next_observations
        values: Tensor = self.q_net_target(after)
        best = self.policy.best(after, self.q_net(after) if self.is_double else values)
        discounts = self.gamma if samples.discounts is None else samples.discounts
        return samples.rewards + (1 - samples.dones) * discounts * values.gather(1, best[:, None])

    @torch.no_grad()
    def _sample_action(
        self, learning_starts: int, action_noise: Any = None, n_envs: int = 1
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each robot explores by itself, among the actions allowed. The parent tosses one coin."""
        observations = torch.as_tensor(np.asarray(self._last_obs), device=self.device)
        rate = 1 if self.num_timesteps < learning_starts else self.exploration_rate
        values = self.q_net(observations)
        explores = torch.rand_like(values[:, :1]) < rate
        actions = self.policy.best(
            observations, torch.where(explores, torch.rand_like(values), values)
        )
        return actions.cpu().numpy(), actions.cpu().numpy()
