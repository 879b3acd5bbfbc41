"""DQN's variants, DDPG, and the recipes of the published methods."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="the training tests need the extra 'train'")

import torch
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import ReplayBufferSamples

from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration, RunSettings
from daslam_agents.policy import Policy
from daslam_agents.recipes import load_recipe, recipe_names
from daslam_agents.training.trainer import Trainer
from daslam_env.robots import load_robot
from daslam_env.scenario import load_scenario
from daslam_env.settings import override
from daslam_env.tasks.hints import HINT_PLANES

PUBLISHED = [name for name in recipe_names() if load_recipe(name).algorithm != "ppo"]
SMALL = [
    "worlds=[rooms]", "robots=4", "steps=16", "dqn.learning_starts=4", "ddpg.learning_starts=4",
    "dqn.gradient_steps=1", "dqn.buffer_size=4096", "ddpg.buffer_size=4096",
    "evaluation.worlds=[pillars]", "evaluation.episodes=1", "evaluation.max_steps=2",
]  # fmt: skip


def trainer_for(name, *changes):
    trainer = Trainer(override(load_recipe(name), [*SMALL, *changes]), load_robot("burger"), {})
    trainer.model.set_logger(Logger(None, []))
    return trainer


def weights_of(model):
    return torch.cat([each.detach().flatten() for each in model.policy.parameters()]).numpy()


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_recipe_trains(name):
    model = trainer_for(name).model
    before = weights_of(model)
    after = weights_of(model.learn(16))
    assert np.isfinite(after).all()
    assert np.abs(after - before).max() > 1e-4


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("afcqn", []),
        ("lattice-dqn", []),
        ("placed-d3qn", []),
        ("goal-entropy", []),
        ("curiosity", ["algorithm=ppo", "ppo.n_steps=16", "action_selection=greedy"]),
    ],
)
def test_each_kind_exports_a_file_that_acts_alike_and_explores(tmp_path, name, changes):
    trainer, tuner = trainer_for(name, *changes), trainer_for(name, *changes, "seed=1")
    assert trainer.train(tmp_path)
    tuner.start_from(policy := Policy(tmp_path / "policy.onnx"))
    env = trainer.model.env
    observations = env.reset()
    seen = observations[:, :-HINT_PLANES] if policy.metadata.task.has_lattice else observations
    actions = policy.actor(0).act({"observation": seen}, env.action_masks())
    for model in (trainer.model, tuner.model):
        assert model.predict(observations, deterministic=True)[0] == pytest.approx(
            actions, abs=1e-5
        )

    scenario = load_scenario("rooms", "burger")
    agent = make_agent(str(tmp_path / "policy.onnx"), scenario.robot, 0)
    assert Exploration(scenario, agent, 0, RunSettings(patience_s=10)).run().outcome == "complete"


def test_ddpg_learns_to_drive_when_it_is_paid_to():
    changes = ["task.rewards={distance: 10}", "task.max_steps=3", "ddpg.gamma=0.1"]
    model = trainer_for("sparse", *changes, "ddpg.learning_rate=2e-3").model
    observations = model.env.reset()
    assert model.predict(observations)[0][:, 0].max() < 0.5
    assert model.learn(400).predict(observations)[0][:, 0].min() > 0.8


@pytest.mark.parametrize(
    ("name", "expected"), [("placed-dqn", 1 + 0.5 * 9), ("placed-ddqn", 1 + 0.5 * 4)]
)
def test_double_targets_value_the_online_networks_choice(name, expected):
    model = trainer_for(name, "dqn.gamma=0.5").model
    for network, values in ((model.q_net, [0.0, 1, 0]), (model.q_net_target, [9.0, 4, 2])):
        network.q_net[-1].weight.data.zero_()
        network.q_net[-1].bias.data = torch.tensor(values)
    seen, dones = torch.zeros(2, 36), torch.tensor([[0.0], [1]])
    samples = ReplayBufferSamples(seen, None, seen, dones, torch.ones(2, 1))
    assert model.targets(samples).flatten().tolist() == [expected, 1]


def test_dueling_values_average_to_the_state_value():
    network = trainer_for("placed-d3qn").model.q_net
    network.q_net[-1].weight.data.zero_()
    network.q_net[-1].bias.data = torch.tensor([10.0, 1, 2, 6])
    assert network(torch.zeros(1, 36)).tolist() == [[8, 9, 13]]


def test_turning_an_experience_moves_its_action_with_its_image():
    policy = trainer_for("afcqn").model.policy
    images = torch.zeros(2, 7, 48, 48)
    images[0, -2, 4:8, 12:16] = 1  # only the square in row 1, column 3 is allowed
    samples = ReplayBufferSamples(images, torch.tensor([[1 + 12 + 3], [0]]), images, None, None)
    actions = set()
    for _ in range(60):
        varied = policy.varied(samples)
        assert policy.allowed(varied.observations).gather(1, varied.actions).all()
        assert varied.actions[1] == 0
        actions.add(int(varied.actions[0]))
    assert len(actions) == 8
