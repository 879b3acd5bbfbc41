"""What a bench is to run, checked before any of it starts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from daslam_agents.agents import find_policy, make_agent
from daslam_agents.exploration import ExploreSettings
from daslam_agents.jobs.digests import code_digest
from daslam_env.errors import InputError
from daslam_env.maps import Pose
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.worlds import expand_worlds, load_world

FORMAT = 1
MAX_RUNS = 1_000_000


class Entrant(BaseModel):
    label: str
    agent: str
    settings: ExploreSettings
    policy: Path | None = Field(default=None, exclude=True)  # the file that `agent` names


class Venue(BaseModel):
    label: str
    world: str
    starts: list[Pose]  # one per seed, for every agent


class Job(NamedTuple):
    key: str  # names its file; empty for a reference, which has none
    entrant: Entrant
    world: str
    world_label: str
    seed: int
    start: Pose

    @property
    def trip(self) -> str:
        """The same for jobs that differ only in their agent."""
        return f"{self.seed} {self.world} {self.entrant.settings.model_dump_json()}"

    def reference(self) -> "Job":
        """`frontier` on the same trip."""
        entrant = Entrant(label="frontier", agent="frontier", settings=self.entrant.settings)
        return self._replace(key="", entrant=entrant)


class Plan(BaseModel):
    """Stored as bench.json. Runs are taken up again only under an equal plan."""

    format: int = FORMAT
    sim: Literal["embedded", "gazebo"]
    entrants: list[Entrant]
    venues: list[Venue]
    plugins: list[Path]
    digest: str  # of the worlds, policies, plugins and daslam's own code

    def jobs(self) -> Iterator[Job]:
        for w, venue in enumerate(self.venues):
            for seed, start in enumerate(venue.starts):
                for a, entrant in enumerate(self.entrants):
                    yield Job(f"{a}-{w}-{seed}", entrant, venue.world, venue.label, seed, start)


def make_plan(
    agents: Sequence[tuple[str, str | None]],
    worlds: Sequence[str],
    seeds: int,
    random_starts: bool = False,
    sim: str = "embedded",
    assignments: Sequence[str] | None = None,
    plugins: Sequence[Path] | None = None,
) -> Plan:
    """Each agent comes with a robot profile's name, or None for its own."""
    robots, names = dict(agents), list(dict.fromkeys(expand_worlds(worlds)))
    if len(robots) * len(names) * seeds > MAX_RUNS:
        raise InputError(f"that is over {MAX_RUNS:,} runs; use fewer agents, worlds or seeds")
    entrants = [
        _enter(label, agent, robot, assignments or [])
        for label, (agent, robot) in zip(_labels(list(robots)), robots.items(), strict=True)
    ]
    digest = code_digest(plugins or [])
    for entrant in entrants:
        if entrant.policy:
            digest.update(entrant.policy.read_bytes())

    # Where the widest robot can start, all can.
    widest = max((each.settings.robot for each in entrants), key=lambda robot: robot.body.radius)
    venues = []
    for label, name in zip(_labels(names), names, strict=True):
        scenario = Scenario(load_world(name), widest)
        digest.update(np.ascontiguousarray(scenario.world.grid.cells).data)
        starts = [
            scenario.random_start(np.random.default_rng(seed)) if random_starts else scenario.start
            for seed in range(seeds)
        ]
        venues.append(Venue(label=label, world=name, starts=starts))
    plan = {"entrants": entrants, "venues": venues, "plugins": plugins or []}
    return Plan.model_validate(plan | {"sim": sim, "digest": digest.hexdigest()})


def _enter(label: str, agent: str, profile: str | None, assignments: Sequence[str]) -> Entrant:
    policy = find_policy(agent)  # only once, as it builds an ONNX session
    robot = policy.metadata.robot if policy and not profile else load_robot(profile or "burger")
    settings = override(ExploreSettings(robot=robot, fallback=False, patience_s=0), assignments)
    if policy is None:
        make_agent(agent, settings.robot, 0)
        return Entrant(label=label, agent=agent, settings=settings)
    policy.check_robot(settings.robot)
    policy.check_task()
    return Entrant(label=label, agent=agent, settings=settings, policy=policy.path)


def _labels(names: list[str]) -> list[str]:
    """A file's stem, unless that would name two things."""
    counts = Counter(Path(name).stem for name in names)
    return [name if counts[Path(name).stem] > 1 else Path(name).stem for name in names]
