"""A task says what a policy observes, what it can do and what it is paid for."""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, field_validator, model_validator

from daslam_env.errors import suggest
from daslam_env.plugins import find_registered
from daslam_env.settings import Settings
from daslam_env.tasks import candidates  # noqa: F401  # it registers
from daslam_env.tasks.actions import ACTION_SETS, Actions, Continuous, thesis
from daslam_env.tasks.controls import (
    CandidateControls,
    ContinuousControls,
    Controls,
    VelocityControls,
)
from daslam_env.tasks.destinations import Destinations
from daslam_env.tasks.lattice import Lattice, LatticeControls
from daslam_env.tasks.observations import OBSERVATIONS, Percept
from daslam_env.tasks.rewards import REWARDS, Transition
from daslam_native import Beliefs

_ZERO, _ONE = np.zeros((), np.float32), np.ones((), np.float32)

Kind = Literal["continuous", "candidates", "viewpoints", "lattice"]


class Task(Settings):
    """The defaults are the DA-SLAM thesis's completeness task.

    Training and every way of running a policy go through `controls` and `observe`.
    """

    # Each term's name and keyword arguments, in the order in which they are joined.
    observations: dict[str, dict[str, PositiveFloat]] = Field(
        default={"beams": {}, "previous_action": {}, "known_share": {}}, min_length=1
    )
    round_to_digits: int | None = Field(default=2, ge=0, le=9)
    # An action set's name, or its velocities, which are cut to the robot's limits; or any velocity.
    # Or goals: among all the candidates, among those that do not close loops, or on a lattice.
    actions: Annotated[Actions, Field(min_length=2)] | Kind = thesis()
    continuous: Continuous = Continuous()
    lattice: Lattice = Lattice()
    hold: int = Field(default=1, ge=1, le=10)  # tenths of a second, for each velocity
    destinations: Destinations | None = None
    # Each term's weight, or `weight` among its keyword arguments.
    # A square metre is 1% of known_share's nominal area.
    rewards: dict[str, float | dict[str, float]] = Field(
        default={"known_area": 1.0, "collision": -100.0}
    )
    max_steps: int = Field(default=1000, ge=1)
    # An episode that has seen this much has nothing left to teach.
    enough_completeness: float | None = Field(default=0.995, gt=0, le=1)
    aim: float = Field(default=0.95, gt=0, le=1)  # the completeness that a bench counts a success

    @field_validator("observations")
    @classmethod
    def _observations_exist(cls, terms: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
        for name, arguments in terms.items():
            _check_term(find_registered(name, OBSERVATIONS, "observation"), arguments.keys())
        return terms

    @field_validator("actions", mode="before")
    @classmethod
    def _spell_out_actions(cls, actions: object) -> object:
        is_name = isinstance(actions, str) and actions not in get_args(Kind)
        return find_registered(str(actions), ACTION_SETS, "action set")() if is_name else actions

    @field_validator("rewards")
    @classmethod
    def _rewards_exist(cls, terms: dict[str, Any]) -> dict[str, Any]:
        for name, value in terms.items():
            arguments = value.keys() if isinstance(value, dict) else set()
            _check_term(find_registered(name, REWARDS, "reward"), arguments, "weight")
        return terms

    @model_validator(mode="after")
    def _observations_fit_actions(self) -> "Task":
        names, is_first = list(self.observations), self.has_candidates
        if names != ["map_image"] if self.has_lattice else "map_image" in names:
            raise ValueError("'actions: lattice' goes with the observation 'map_image', alone")
        if ("destination" in names) != bool(self.destinations) or (
            self.destinations and self.has_goals
        ):
            raise ValueError(
                "'destinations' goes with the observation 'destination', and with velocities"
            )
        if "candidates" in names[is_first:] or (is_first and names[0] != "candidates"):
            raise ValueError(
                "put 'candidates' first among the observations if the actions are candidates, "
                "and otherwise leave it out"
            )
        return self

    @property
    def has_goals(self) -> bool:
        return self.has_candidates or self.has_lattice

    @property
    def has_candidates(self) -> bool:
        return self.actions in ("candidates", "viewpoints")

    @property
    def has_lattice(self) -> bool:
        return self.actions == "lattice"

    def controls(self, robots: int, whole_map: bool = False) -> Controls:
        """`whole_map` is for a network that takes a map image of any size."""
        if self.actions == "continuous":
            return ContinuousControls(robots, self.continuous)
        if self.actions == "lattice":
            return LatticeControls(robots, self.lattice, whole_map)
        if isinstance(self.actions, str):
            return CandidateControls(robots, offers_loops=self.actions == "candidates")
        return VelocityControls(robots, self.actions)

    def observe(self, beliefs: Beliefs, controls: Controls) -> NDArray[np.float32]:
        percept = Percept(beliefs, controls)
        terms = [
            OBSERVATIONS[name](percept, **options) for name, options in self.observations.items()
        ]
        values = np.concatenate(terms, axis=1, dtype=np.float32)
        np.maximum(np.minimum(values, _ONE, out=values), _ZERO, out=values)  # clip() is slower
        return values if self.round_to_digits is None else values.round(self.round_to_digits)

    def reward_terms(self, step: Transition) -> dict[str, NDArray[np.float64]]:
        """Weighted. The reward is their sum."""
        terms = {}
        for name, value in self.rewards.items():
            options = dict(value) if isinstance(value, dict) else {"weight": value}
            terms[name] = options.pop("weight", 1.0) * REWARDS[name](step, **options)
        return terms


def _check_term(term: Callable[..., object], arguments: Iterable[str], *also: str) -> None:
    _, *accepted = *inspect.signature(term).parameters, *also
    for argument in sorted(set(arguments) - set(accepted)):
        remedy = suggest(argument, accepted) if accepted else "it takes none"
        raise ValueError(f"'{term.__name__}' has no argument '{argument}'; {remedy}")


# The thesis's two tasks, and the one that it leaves as future work.
THESIS_TASKS = {
    "completeness": Task(),
    "uncertainty": Task(
        observations={"beams": {}, "previous_action": {}, "pose_entropy": {}},
        rewards={"uncertainty": 1.0, "collision": -100.0},
    ),
    "combined": Task(
        observations={"beams": {}, "previous_action": {}, "known_share": {}, "pose_entropy": {}},
        rewards={"known_area": 1.0, "uncertainty": 1.0, "collision": -100.0},
    ),
}
