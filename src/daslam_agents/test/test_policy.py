import json

import numpy as np
import onnx
import onnx.parser
import pytest

from daslam_agents.policy import METADATA_KEY, Policy, PolicyMetadata
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.tasks import Task

ECHO = "(float[n, k] observation) => (float[n, k] logits) { logits = Identity(observation) }"


@pytest.fixture
def write_policy(tmp_path):
    def write(graph, edit=lambda model: None, **changes):
        metadata = PolicyMetadata(
            task=Task(), robot=load_robot("burger"), distribution="categorical",
            action_selection="greedy", recipe={}, seed=0, steps=0, commit=None,
        )  # fmt: skip
        model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 18]> policy {graph}')
        model.metadata_props.add(
            key=METADATA_KEY, value=json.dumps(metadata.model_dump() | changes)
        )
        edit(model)
        (tmp_path / "policy.onnx").write_bytes(model.SerializeToString())
        return tmp_path / "policy.onnx"

    return write


def observing(*rows):
    return {"observation": np.array(rows, np.float32)}


def test_greedy_actions_with_masks_and_inputs_of_varying_size(write_policy):
    actor = Policy(write_policy(ECHO)).actor(0)
    assert actor.act(observing([1, 3, 2])).tolist() == [1]
    assert actor.act(observing([1, 3, 2, 0, 9])).tolist() == [4]
    assert actor.act(observing([1, 3, 2]), np.array([[True, False, True]])).tolist() == [2]


def test_sampled_actions_follow_the_softmax(write_policy):
    actor = Policy(write_policy(ECHO, action_selection="sampled")).actor(0)
    actions = actor.act(observing(*[np.log([0.1, 0.6, 0.3])] * 5000))
    assert np.bincount(actions) / 5000 == pytest.approx([0.1, 0.6, 0.3], abs=0.02)


def test_continuous_actions(write_policy):
    graph = """(float[n, 1] observation) => (float[n, 1] mean, float[1] log_std) {
        mean = Identity(observation)
        log_std = Constant<value = float[1] {-3.0}>()
    }"""
    actor = Policy(write_policy(graph, distribution="gaussian", action_selection="sampled")).actor(
        0
    )
    actions = actor.act(observing(*[[0.5]] * 2000))
    assert (actions.mean(), actions.std()) == pytest.approx((0.5, np.exp(-3)), abs=0.005)


def test_recurrent_state_belongs_to_one_run(write_policy):
    graph = """(float[n, 2] observation, float[n, 2] state_in)
        => (float[n, 2] logits, float[n, 2] state_out) {
        state_out = Add(observation, state_in)
        logits = Identity(state_out)
    }"""
    policy = Policy(write_policy(graph))
    actor = policy.actor(0)
    actor.act(observing([0, 5]))
    assert actor.act(observing([1, 0])).tolist() == [1]
    assert policy.actor(0).act(observing([1, 0])).tolist() == [0]


def test_nan_is_an_error_and_no_action(write_policy):
    with pytest.raises(FloatingPointError):
        Policy(write_policy(ECHO)).actor(0).act(observing([np.nan, 0, 1]))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 99}, "upgrade daslam"),
        ({"task": {"observations": {"os.system": {}}}}, "unknown observation"),
    ],
)
def test_metadata_that_this_release_does_not_know_is_refused(write_policy, changes, cause):
    with pytest.raises(InputError, match=cause):
        Policy(write_policy(ECHO, **changes))


def test_a_policy_reads_no_second_file(write_policy, tmp_path, monkeypatch):
    def keep_weights_outside(model):
        weights = model.graph.initializer.add(
            name="weights", data_type=onnx.TensorProto.FLOAT, dims=[3]
        )
        weights.data_location = onnx.TensorProto.EXTERNAL
        weights.external_data.add(key="location", value="weights.bin")

    monkeypatch.chdir(tmp_path)
    np.ones(3, np.float32).tofile("weights.bin")
    graph = (
        "(float[n, 3] observation) => (float[n, 3] logits) { logits = Add(observation, weights) }"
    )
    with pytest.raises(InputError, match="refers to another file"):
        Policy(write_policy(graph, keep_weights_outside))
