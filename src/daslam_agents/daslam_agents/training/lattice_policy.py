"""AFCQN's networks, for a task whose actions are the squares of a lattice."""

from typing import Any

import torch
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from stable_baselines3.dqn.policies import QNetwork
from torch import Tensor, nn
from torch.nn import functional

from daslam_agents.training.q_learning import QPolicy, duel
from daslam_env.tasks.hints import HINT_PLANES
from daslam_env.tasks.lattice import STRIDE

_OCCUPIED, _FRONTIER, _ALLOWED, _STOP_REWARD = 1, -3, -2, -1  # planes
_CLASS_WEIGHTS = (1.0, 3.0, 10.0)  # other, obstacle, frontier
_DENSE_WIDTH = 128


class LatticeNetwork(nn.Module):
    """Gives the Q-values of stopping and of each square; and the segmentation, if it has one.

    The first layer sees a square and its surroundings. Each later one looks twice as far.
    """

    def __init__(
        self, shape: tuple[int, ...], layers: list[int], is_dense: bool, segments: bool
    ) -> None:
        super().__init__()
        width, squares = layers[0], shape[1] * shape[2] // STRIDE**2
        self.is_dense = is_dense
        self.stem = nn.Conv2d(shape[0], width, 2 * STRIDE, STRIDE, STRIDE // 2)
        self.blocks = nn.ModuleList(
            nn.Conv2d(width, width, 3, padding=2**i, dilation=2**i) for i in range(len(layers) - 1)
        )
        inputs, outputs = (width * squares, 1 + squares) if is_dense else (width, 2)
        self.dense = nn.Sequential(
            nn.Linear(inputs, _DENSE_WIDTH), nn.ReLU(), nn.Linear(_DENSE_WIDTH, outputs)
        )
        self.advantages = None if is_dense else nn.Conv2d(width, 1, 1)
        self.decoder = nn.Conv2d(width, len(_CLASS_WEIGHTS) * STRIDE**2, 1) if segments else None

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        features = self.encode(image)
        if self.decoder is None:
            return (self.values(features),)
        return self.values(features), functional.pixel_shuffle(self.decoder(features), STRIDE)

    def encode(self, image: Tensor) -> Tensor:
        features: Tensor = self.stem(2 * image).relu()
        for block in self.blocks:
            features = features + block(features).relu()
        return features

    def values(self, features: Tensor) -> Any:
        if self.advantages is None:
            return self.dense(features.flatten(1))
        value, of_stopping = self.dense(features.amax((2, 3))).split(1, 1)
        return duel(value, torch.cat([of_stopping, self.advantages(features).flatten(1)], 1))


class _LatticeQNetwork(QNetwork):
    q_net: Any

    def forward(self, obs: Any) -> Any:
        return self.q_net.values(self.q_net.encode(_image_in(obs)))


class LatticePolicy(QPolicy):
    def __init__(self, *args: Any, is_dense: bool, segmentation: float, **options: Any) -> None:
        self._is_dense, self._segmentation = is_dense, segmentation
        super().__init__(*args, **options)

    def make_q_net(self) -> QNetwork:
        options = self._update_features_extractor(self.net_args | {"net_arch": []})
        network = _LatticeQNetwork(**options)
        assert self.observation_space.shape is not None
        planes, *size = self.observation_space.shape
        network.q_net = LatticeNetwork(
            (planes - HINT_PLANES, *size), self.net_arch, self._is_dense, self._segmentation > 0
        )
        return network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload,no-any-return]

    def allowed(self, observations: Tensor) -> Tensor:
        squares = observations[:, _ALLOWED, ::STRIDE, ::STRIDE].flatten(1) > 0
        return functional.pad(squares, (1, 0), value=True)

    def varied(self, samples: ReplayBufferSamples) -> ReplayBufferSamples:
        """Mirrored or turned at random, which makes eight experiences of each."""
        axes, transposes = [axis for axis in (-2, -1) if torch.rand(()) < 0.5], torch.rand(()) < 0.5

        def moved(images: Tensor) -> Tensor:
            images = images.flip(axes) if axes else images
            return images.mT if transposes else images

        side = samples.observations.shape[-1] // STRIDE
        sources = moved(torch.arange(side * side, device=self.device).view(side, side)).flatten()
        new_actions = functional.pad(sources.argsort() + 1, (1, 0))
        return samples._replace(
            observations=moved(samples.observations),
            next_observations=moved(samples.next_observations),
            actions=new_actions[samples.actions.long()],
        )

    def values_and_side_loss(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        values, *segmentation = self.q_net.q_net(_image_in(observations))
        # Stopping ends the episode, so its value is known at every step, without trying it.
        loss = functional.mse_loss(values[:, 0], observations[:, _STOP_REWARD, 0, 0])
        if segmentation:
            is_obstacle = observations[:, _OCCUPIED] > 0.5
            labels = torch.where(observations[:, _FRONTIER] > 0, 2, is_obstacle.long())
            weights = observations.new_tensor(_CLASS_WEIGHTS)
            loss += self._segmentation * functional.cross_entropy(segmentation[0], labels, weights)
        return values, loss


def _image_in(observations: Tensor) -> Tensor:
    return observations[:, :-HINT_PLANES].contiguous(memory_format=torch.channels_last)
