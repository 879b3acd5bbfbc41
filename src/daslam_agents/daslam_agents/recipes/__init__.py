"""A recipe is one YAML file that says all about a training run."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from daslam_agents.plugins import NETWORKS
from daslam_env.conditions import Randomisation
from daslam_env.errors import InputError
from daslam_env.fleets import MAX_ROBOTS
from daslam_env.plugins import find_registered
from daslam_env.settings import Settings, find_named, names_in, read_yaml, validate
from daslam_env.slam_settings import SlamSettings
from daslam_env.tasks import Task

FORMAT = 1
_FOLDER = Path(__file__).parent
_MOST_CELLS = 4e9 / (2 * 7 * 4)  # an experience has two images of seven planes
_MOST_BASES = 8


# The next four hold Stable-Baselines3's arguments, with its defaults.


class Ppo(Settings):
    learning_rate: float = Field(default=3e-4, gt=0)
    n_steps: int = Field(default=2048, ge=2, le=65536)  # per robot, between updates
    batch_size: int = Field(default=64, ge=2)
    n_epochs: int = Field(default=10, ge=1)
    gamma: float = Field(default=0.99, gt=0, le=1)
    gae_lambda: float = Field(default=0.95, ge=0, le=1)
    clip_range: float = Field(default=0.2, gt=0)
    ent_coef: float = Field(default=0.0, ge=0)


class A2c(Settings):
    learning_rate: float = Field(default=7e-4, gt=0)
    n_steps: int = Field(default=5, ge=1, le=65536)
    gamma: float = Field(default=0.99, gt=0, le=1)
    gae_lambda: float = Field(default=1.0, ge=0, le=1)
    ent_coef: float = Field(default=0.0, ge=0)


class Dqn(Settings):
    learning_rate: float = Field(default=1e-4, gt=0)
    buffer_size: int = Field(default=1_000_000, ge=MAX_ROBOTS, le=20_000_000)
    learning_starts: int = Field(default=100, ge=0)
    batch_size: int = Field(default=32, ge=1, le=65536)
    gamma: float = Field(default=0.99, gt=0, le=1)
    train_freq: int = Field(default=4, ge=1)  # steps per robot, between updates
    gradient_steps: int = Field(default=1, ge=1)
    target_update_interval: int = Field(default=10_000, ge=1)
    exploration_fraction: float = Field(default=0.1, gt=0, le=1)
    exploration_final_eps: float = Field(default=0.05, ge=0, le=1)
    n_steps: int = Field(default=1, ge=1, le=100)  # of reward, in each target
    # These two are daslam's own. On a lattice, the dueling network is the fully convolutional one.
    double: bool = False
    dueling: bool = False


class Ddpg(Settings):
    learning_rate: float = Field(default=1e-3, gt=0)
    buffer_size: int = Field(default=1_000_000, ge=MAX_ROBOTS, le=20_000_000)
    learning_starts: int = Field(default=100, ge=0)
    batch_size: int = Field(default=256, ge=1, le=65536)
    gamma: float = Field(default=0.99, gt=0, le=1)
    tau: float = Field(default=0.005, gt=0, le=1)
    train_freq: int = Field(default=1, ge=1)
    gradient_steps: int = Field(default=1, ge=1)
    n_steps: int = Field(default=1, ge=1, le=100)
    noise: float = Field(default=0.1, ge=0)  # the standard deviation added to actions in training


class Network(Settings):
    features: str | None = None  # a registered network, which comes first
    lstm_size: int = Field(default=64, ge=1, le=4096)  # next, for recurrent_ppo
    layers: list[Annotated[int, Field(ge=1, le=4096)]] = Field(default=[64, 64], max_length=16)

    @field_validator("features")
    @classmethod
    def _is_registered(cls, name: str | None) -> str | None:
        if name is not None:
            find_registered(name, NETWORKS, "network")
        return name


class Evaluation(Settings):
    """Runs in worlds that training does not see. They choose the policy kept."""

    worlds: list[str] = Field(default=["house:1000-1015", "maze:1000-1031"], min_length=1)
    episodes: int = Field(default=48, ge=1, le=MAX_ROBOTS)
    max_steps: int = Field(default=4000, ge=1)
    every_steps: int = Field(default=1_000_000, ge=1)  # a checkpoint is saved as often
    keep: Literal["best", "last"] = "best"
    # Without it, a run ends as an episode of training does, and the best has the highest return.
    shield: bool = True


class Recipe(Settings):
    format: int = FORMAT
    description: str = ""
    robot: str = "burger"
    worlds: list[str] = Field(min_length=1)
    task: Task = Task()
    slam: SlamSettings = SlamSettings()
    steps: int = Field(ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    robots: int = Field(default=64, ge=1, le=MAX_ROBOTS)  # stepped as one batch
    randomise: Randomisation = Randomisation()
    algorithm: Literal["ppo", "recurrent_ppo", "a2c", "dqn", "ddpg"] = "ppo"
    ppo: Ppo = Ppo()  # for recurrent_ppo too
    a2c: A2c = A2c()
    dqn: Dqn = Dqn()
    ddpg: Ddpg = Ddpg()
    network: Network = Network()
    device: Literal["auto", "cpu", "cuda"] = "auto"
    compile: bool = False  # for ppo; it pays when there are very many small batches
    imitation: float = Field(default=0, ge=0)  # for candidates: the weight of the teacher's regret
    segmentation: float = Field(default=0, ge=0)  # for a lattice: the weight of that side task
    anneal_learning_rate: bool = False  # linearly, to zero
    action_selection: Literal["sampled", "greedy"] = "sampled"  # DQN and DDPG are greedy
    evaluation: Evaluation = Evaluation()

    @field_validator("format")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this release reads format {FORMAT}; upgrade daslam")
        return version

    @model_validator(mode="after")
    def _parts_fit(self) -> "Recipe":
        if self.compile and self.algorithm != "ppo":
            raise ValueError("only ppo can be compiled; set 'compile' to false")
        per_robot = {"a2c": self.a2c.n_steps, "dqn": 1, "ddpg": 1}.get(
            self.algorithm, self.ppo.n_steps
        )
        if self.robots * per_robot > 2**24:
            raise ValueError("an update holds at most 2^24 steps; lower 'robots' or 'n_steps'")
        is_plain_ppo = self.algorithm == "ppo" and not self.compile and not self.network.features
        is_continuous = self.task.actions == "continuous"
        if (self.algorithm == "ddpg" or (is_continuous and is_plain_ppo)) != is_continuous:
            raise ValueError("ddpg needs 'actions: continuous', which needs ddpg or plain ppo")
        is_one_width = len(set(self.network.layers)) == 1 and not self.network.features
        if self.task.has_lattice and not (self.algorithm == "dqn" and is_one_width):
            raise ValueError(
                "a lattice is learned by dqn with a network of its own; set 'algorithm' to dqn, "
                "leave 'network.features' out, and give 'network.layers' one width"
            )
        if self.task.has_lattice and self.dqn.buffer_size * self.task.lattice.side**2 > _MOST_CELLS:
            raise ValueError("the replay buffer would pass 4 GB; lower 'dqn.buffer_size'")
        if self.task.has_candidates and not (is_plain_ppo and is_one_width):
            raise ValueError(
                "candidates are learned by ppo with a network of their own; leave 'algorithm', "
                "'compile' and 'network.features' out, and give 'network.layers' one width"
            )
        return self

    @property
    def merit(self) -> str:
        """The figure of an evaluation by which the best policy is chosen."""
        # Goals take unequal time, so the mean over their steps says nothing of speed.
        is_by_return = self.task.has_goals or not self.evaluation.shield
        return "mean_return" if is_by_return else "mean_completeness"

    @property
    def is_greedy(self) -> bool:
        return self.action_selection == "greedy" or self.algorithm in ("dqn", "ddpg")


def recipe_names() -> list[str]:
    return names_in(_FOLDER, ".yaml")


def load_recipe(name: str) -> Recipe:
    path = find_named(name, _FOLDER, ".yaml", "recipe")
    return validate(Recipe, _with_bases(path, _MOST_BASES), path)


def _with_bases(path: Path, most: int) -> dict[str, Any]:
    """The file's settings, over those of the recipe that it `extends`."""
    settings = read_yaml(path)
    if (base := settings.pop("extends", None)) is None:
        return settings
    if not most:
        raise InputError(f"{path} extends recipes over {_MOST_BASES} deep; check for a circle")
    name = str(path.parent / str(base) if Path(str(base)).suffix else base)
    return _merged(_with_bases(find_named(name, _FOLDER, ".yaml", "recipe"), most - 1), settings)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }
