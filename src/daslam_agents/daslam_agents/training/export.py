"""Writes a Stable-Baselines3 policy as a policy file, and reads its weights back."""

import copy
import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3.common.policies import ActorCriticPolicy, BasePolicy
from stable_baselines3.dqn.policies import DQNPolicy
from stable_baselines3.td3.policies import TD3Policy
from torch.export import Dim

from daslam_agents.policy import METADATA_KEY, PolicyMetadata
from daslam_agents.training.candidate_policy import CandidatePolicy
from daslam_agents.training.lattice_policy import LatticeNetwork, LatticePolicy
from daslam_env.errors import InputError
from daslam_env.files import atomic_write
from daslam_env.tasks.hints import HINT_PLANES, HINTS_WIDTH
from daslam_env.tasks.lattice import STRIDE

_OPSET = 18  # the onnxruntime of Humble's Python loads it


def export_policy(policy: BasePolicy, metadata: PolicyMetadata, path: Path) -> None:
    actor = copy.deepcopy(_actor_of(policy)).cpu().eval()
    assert policy.observation_space.shape is not None
    width, *size = policy.observation_space.shape
    width -= HINTS_WIDTH * isinstance(policy, CandidatePolicy)
    width -= HINT_PLANES * isinstance(policy, LatticePolicy)
    inputs, outputs = {"observation": torch.zeros(2, width, *size)}, ["logits"]
    sizes: dict[int, Any] = {0: "robots"}
    if metadata.distribution == "gaussian":
        outputs = ["mean", "log_std"][: 1 + isinstance(actor, _GaussianActor)]
    if isinstance(actor, LatticeNetwork):
        outputs += ["segmentation"] * (actor.decoder is not None)
        if not actor.is_dense:
            sizes = {0: Dim("robots"), 2: STRIDE * Dim("rows"), 3: STRIDE * Dim("columns")}
    if isinstance(actor, _RecurrentActor):
        inputs["state_in"] = torch.zeros(2, 2, actor.lstm.hidden_size)
        outputs.append("state_out")
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            actor,
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=tuple(sizes for _ in inputs),
            opset_version=_OPSET,
            dynamo=True,
            optimize=False,  # keeps each weight whole and named, for import_actor
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes stack traces, which hold the trainer's file paths.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer]
    for part in (*parts, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]
    model.metadata_props.add(key=METADATA_KEY, value=metadata.model_dump_json())
    with atomic_write(path) as file:
        file.write(model.SerializeToString())


def import_actor(policy: BasePolicy, path: Path) -> None:
    """A policy file holds no critic, so that stays as it is."""
    stored = onnx.load(path, format="protobuf", load_external_data=False).graph.initializer
    weights = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in stored}
    try:
        _actor_of(policy).load_state_dict(weights)
    except RuntimeError as error:
        raise InputError(
            f"{path} has another network; give the recipe its 'algorithm' and 'network'"
        ) from error
    if isinstance(policy, DQNPolicy):
        policy.q_net_target.load_state_dict(policy.q_net.state_dict())
    if isinstance(policy, TD3Policy):
        policy.actor_target.load_state_dict(policy.actor.state_dict())


class _RecurrentActor(torch.nn.Module):
    """One step of a recurrent policy. Its state is the LSTM's output and its cell, stacked."""

    def __init__(self, policy: RecurrentActorCriticPolicy) -> None:
        super().__init__()
        self.features, self.lstm = policy.pi_features_extractor, policy.lstm_actor
        self.head = torch.nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)

    def forward(
        self, observation: torch.Tensor, state: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        output, cell = torch.lstm_cell(
            self.features(observation), state.unbind(1), *self.lstm.parameters()
        )
        return self.head(output), torch.stack([output, cell], 1)


class _GaussianActor(torch.nn.Module):
    def __init__(self, mean: torch.nn.Module, log_std: Any) -> None:
        super().__init__()
        self.body, self.spread = mean, log_std

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        mean = self.body(observation)
        return mean, self.spread.expand_as(mean)


def _actor_of(policy: BasePolicy) -> torch.nn.Module:
    if isinstance(policy, LatticePolicy):
        return policy.q_net.q_net
    if isinstance(policy, TD3Policy):
        return torch.nn.Sequential(policy.actor.features_extractor, policy.actor.mu)
    if isinstance(policy, DQNPolicy):
        return torch.nn.Sequential(policy.q_net.features_extractor, policy.q_net.q_net)
    if isinstance(policy, RecurrentActorCriticPolicy):
        return _RecurrentActor(policy)
    assert isinstance(policy, ActorCriticPolicy | CandidatePolicy)
    layers = (policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net)
    actor = torch.nn.Sequential(*layers)
    return _GaussianActor(actor, policy.log_std) if hasattr(policy, "log_std") else actor
