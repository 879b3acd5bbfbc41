"""Writes a Stable-Baselines3 policy as a policy file."""

import copy
import logging
import warnings
from pathlib import Path

import torch
from stable_baselines3.common.policies import ActorCriticPolicy

from daslam_agents.policy import METADATA_KEY, PolicyMetadata
from daslam_env.files import atomic_write

_OPSET = 18  # the onnxruntime of Humble's Python loads it


def export_policy(policy: ActorCriticPolicy, metadata: PolicyMetadata, path: Path) -> None:
    layers = (policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net)
    actor = copy.deepcopy(torch.nn.Sequential(*layers)).cpu().eval()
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
