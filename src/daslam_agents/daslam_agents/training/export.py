"""Writes a Stable-Baselines3 policy as a policy file, and reads its weights back."""

import copy
import logging
import warnings
from pathlib import Path

import onnx
import torch
from stable_baselines3.common.policies import ActorCriticPolicy

from daslam_agents.policy import METADATA_KEY, PolicyMetadata
from daslam_env.errors import InputError
from daslam_env.files import atomic_write

_OPSET = 18  # the onnxruntime of Humble's Python loads it


def export_policy(policy: ActorCriticPolicy, metadata: PolicyMetadata, path: Path) -> None:
    actor = copy.deepcopy(_actor_of(policy)).cpu().eval()
    assert policy.observation_space.shape is not None
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        program = torch.onnx.export(
            actor,
            (torch.zeros(2, *policy.observation_space.shape),),
            input_names=["observation"],
            output_names=["logits"],
            dynamic_shapes=({0: "robots"},),
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes stack traces, which hold the trainer's file paths.
    graph = model.graph
    for part in (
        model,
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        del part.metadata_props[:]
    model.metadata_props.add(key=METADATA_KEY, value=metadata.model_dump_json())
    with atomic_write(path) as file:
        file.write(model.SerializeToString())


def import_actor(policy: ActorCriticPolicy, path: Path) -> None:
    """A policy file holds no critic, so that stays as it is."""
    stored = onnx.load(path, format="protobuf", load_external_data=False).graph.initializer
    weights = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in stored}
    try:
        _actor_of(policy).load_state_dict(weights)
    except RuntimeError as error:
        raise InputError(f"{path} has another network; give the recipe its ppo.net_arch") from error


def _actor_of(policy: ActorCriticPolicy) -> torch.nn.Module:
    layers = (policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net)
    return torch.nn.Sequential(*layers)
