"""Notices a policy that has stopped going anywhere."""

import numpy as np
from numpy.typing import NDArray

_WINDOW = 200  # steps
_NOWHERE = 0.5  # m from where a window began
_LEAST_WINDOWS = 8  # before a verdict; a batch gives one per robot
_MOST_SHARE = 0.75


class CollapseWatch:
    def __init__(self) -> None:
        self._poses: list[NDArray[np.float64]] = []
        self._has_ended: list[NDArray[np.bool_]] = []
        self._windows: list[str] = []
        self.stuck_share = 0.0

    def add(self, poses: NDArray[np.float64], has_ended: NDArray[np.bool_]) -> str | None:
        """Takes each robot's step. Returns "circling" or "idling" once most robots are."""
        self._poses.append(poses)
        self._has_ended.append(has_ended)
        if len(self._poses) < _WINDOW:
            return None
        track = np.array(self._poses)[:, ~np.any(self._has_ended, axis=0)]
        self._poses, self._has_ended = [], []
        reach = np.linalg.norm(track[..., :2] - track[0, :, :2], axis=2).max(axis=0)
        turn = np.ptp(np.unwrap(track[..., 2], axis=0), axis=0)
        stuck_as = np.where(turn > np.pi, "circling", "idling")
        self._windows += np.where(reach < _NOWHERE, stuck_as, "").tolist()
        if len(self._windows) < _LEAST_WINDOWS:
            return None
        windows, self._windows = self._windows, []
        self.stuck_share = 1 - windows.count("") / len(windows)
        is_collapsed = self.stuck_share > _MOST_SHARE
        return max(("circling", "idling"), key=windows.count) if is_collapsed else None
