"""The DA-SLAM thesis's table (Alcalde et al., 2023, tables 6.2 and 6.3) beside a bench's runs."""

from collections.abc import Sequence
from typing import NamedTuple

from daslam_agents.bench.figures import COLUMNS, estimate, grouped
from daslam_agents.bench.runs import Record
from daslam_agents.bench.tables import METHOD, Table, describe

WORLDS = ("env1", "env2", "env3", "env4")
# Each agent's robot, and the agent of the thesis that it stands beside.
AGENTS = {
    "explore-lite": ("thesis", "frontier"),
    "ealc": ("thesis", "ealc"),
    "thesis-completeness": ("thesis", "completeness"),
    "thesis-uncertainty": ("thesis", "uncertainty"),
    "completeness": ("burger", "completeness"),
    "uncertainty": ("burger", "uncertainty"),
    "combined": ("burger", ""),
    "frontier": ("burger", ""),
    "random": ("burger", ""),
}
# Means of 10 runs in each of WORLDS: path in m, time in s, completeness in %.
_PUBLISHED = {
    "frontier": ("", "25.02 / 135 / 100", "76.04 / 398 / 100", "29.95 / 179 / 100"),
    "ealc": ("", "55.61 / 293 / 100", "113.01 / 718 / 100", "50.92 / 294 / 99.3"),
    "completeness": (
        "12.83 / 106 / 98.9", "20.34 / 182 / 100", "37.32 / 294 / 95.3", "42.67 / 326 / 100"
    ),
    "uncertainty": (
        "20.14 / 165 / 100", "30.69 / 241 / 100", "139.15 / 922 / 100", "63.41 / 412 / 100"
    ),
}  # fmt: skip
_OURS = (
    "success", "path_to_95_m", "path_to_99_m", "path_m", "time_s", "completeness", "d_opt_to_95"
)  # fmt: skip
_NOT_COMPARABLE = """\
- The thesis's odometry is Gazebo's ground truth, and its SLAM is Gmapping. Here odometry drifts,
  and the SLAM is daslam's.
- Its completeness is relative to the frontier agent's map. Here it is the share of the floor that
  the lidar can see. Its runs end near 100%, so compare its path with the path to 99%.
- Its uncertainty is the entropy of particle weights, which has no counterpart here, so it is left
  out. The D-optimality in its reward is a constant; here it is the pose's true marginal.
- Times compare only on the robot `thesis`, at 0.5 m/s. `burger` drives at a real one's 0.211 m/s.
- It reports no failed run. Here failures stay in the means, and every agent has a braking shield.
- `explore-lite` and `ealc` follow their descriptions, on daslam's navigator, not on move_base.
"""


class _Claim(NamedTuple):
    text: str
    key: str
    lower: str  # the agent whose figure should be the lower
    higher: str


_CLAIMS = (
    _Claim("Completeness drives less", "path_to_95_m", "completeness", "uncertainty"),
    _Claim("Completeness takes less time", "time_to_95_s", "completeness", "uncertainty"),
    _Claim("Uncertainty closes more loops", "loop_closures", "completeness", "uncertainty"),
    _Claim("Uncertainty is surer of its pose", "d_opt_to_95", "uncertainty", "completeness"),
    _Claim("Uncertainty makes truer maps", "map_precision", "completeness", "uncertainty"),
)


def thesis_markdown(records: Sequence[Record]) -> str:
    runs = {world: grouped(each, "agent") for world, each in grouped(records, "world").items()}
    parts = ["# The DA-SLAM thesis, repeated\n", f"{METHOD}\n"]
    for i, world in enumerate(WORLDS):
        header = ["Agent", "Robot", "Thesis: m / s / %", *(COLUMNS[key].title for key in _OURS)]
        rows = [
            [agent, robot, _PUBLISHED[theirs][i] if theirs else ""]
            + [describe(runs[world][agent], key) for key in _OURS]
            for agent, (robot, theirs) in AGENTS.items()
        ]
        parts.append(f"## Env-{i + 1}\n\n{Table(header, rows).markdown()}")
    parts.append(f"## Where the two are not comparable\n\n{_NOT_COMPARABLE}")
    parts.append(
        "## Its conclusions, under real drift\n\n"
        "A comparison holds or fails when the two intervals do not overlap. The figures are the "
        "completeness agent's, then the uncertainty agent's. The thesis itself excepts Env-4 from "
        "its claims on uncertainty and maps. An agent carries over if 9 of 10 runs succeed; the "
        "`thesis-*` ones trained in Env-1. That training does not converge without normalised "
        "inputs is not tested: every observation here is normalised.\n"
    )
    for title, prefix in (("As published", "thesis-"), ("Tuned", "")):
        parts.append(f"### {title}\n\n{_conclusions(runs, prefix).markdown()}")
    return "\n".join(parts)


def _conclusions(runs: dict[str, dict[str, list[Record]]], prefix: str) -> Table:
    pairs = [
        {name: runs[world][prefix + name] for name in ("completeness", "uncertainty")}
        for world in WORLDS
    ]
    rows = [
        [f"{claim.text} ({COLUMNS[claim.key].title})", *(_judge(claim, pair) for pair in pairs)]
        for claim in _CLAIMS
    ]
    for name in ("completeness", "uncertainty"):
        shares = [estimate(pair[name], "success") for pair in pairs]
        verdicts = [
            f"{'holds' if share.mean >= 0.9 else 'fails'}: {share.mean:.0%}"
            for share in shares
            if share
        ]
        rows.append([f"{name.title()} carries over (success)", *verdicts])
    return Table(["Conclusion", *(f"Env-{i + 1}" for i in range(len(WORLDS)))], rows)


def _judge(claim: _Claim, pair: dict[str, list[Record]]) -> str:
    figures = {name: estimate(runs, claim.key) for name, runs in pair.items()}
    lower, higher = figures[claim.lower], figures[claim.higher]
    if lower is None or higher is None:
        return "no figure"
    verdict = (
        "holds" if lower.high < higher.low else "fails" if higher.high < lower.low else "unclear"
    )
    _, scale, digits = COLUMNS[claim.key]
    means = (f"{each.mean * scale:.{digits}f}" for each in figures.values() if each)
    return f"{verdict}: {', '.join(means)}"
