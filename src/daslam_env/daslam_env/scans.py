"""Turns what a lidar's driver sends into the scan that a robot profile describes."""

import math
from collections import deque

import numpy as np
from numpy.typing import ArrayLike, NDArray

from daslam_env.robots import Lidar

Ranges = NDArray[np.float32]

_LONGEST_DROPOUT = math.radians(3.5)  # a wider gap may be open space
_BLIND_MARGIN = 0.08  # m beyond range_min, from where a surface may run on into the blind zone
_SURE_RETURN = 0.7  # of range_max; a nearer surface does not pass out of range between scans
_REMEMBERED_SCANS = 2


class ScanResampler:
    """Resamples by angle to the profile's beams, and gives each invalid beam its meaning.

    Real drivers send 0 or NaN alike for no return, too near and a dropped beam. The result follows
    REP 117, with +inf, -inf and NaN for these. One resampler serves one lidar.
    """

    def __init__(self, lidar: Lidar) -> None:
        self._lidar = lidar
        self._step = math.tau / lidar.beams
        self._recent: deque[Ranges] = deque(maxlen=_REMEMBERED_SCANS)
        self._is_blind = True

    def resample(self, ranges: ArrayLike, angle_min: float, angle_increment: float) -> Ranges:
        """Raises ValueError for a scan that cannot be read."""
        source = np.array(ranges, np.float32)
        step = abs(angle_increment)
        if not (len(source) >= 2 and math.isfinite(angle_min) and 0 < step < 1):
            raise ValueError("it has no beams, or no angles for them")
        if step * (len(source) - 1) > 1.1 * math.tau:
            raise ValueError("its beams span more than a turn; its angles must be in radians")
        if angle_increment < 0:
            source, angle_min = source[::-1], angle_min - step * (len(source) - 1)

        is_invalid = np.isnan(source) | (source == 0)
        source[source < self._lidar.range_min] = -np.inf
        source[source >= self._lidar.range_max] = np.inf
        source[is_invalid] = np.nan
        beams, in_view = self._by_angle(source, angle_min, step)
        return self._explain_gaps(beams, in_view)

    def _by_angle(
        self, source: Ranges, angle_min: float, step: float
    ) -> tuple[Ranges, NDArray[np.bool_]]:
        count, per_turn = len(source), math.tau / step
        # Where each of our beams falls among the source's, which repeat after a turn.
        place = (self._step * np.arange(self._lidar.beams) - angle_min + 1e-5) % math.tau / step
        before = np.minimum(place.astype(int), count - 1)
        is_past_end = before == count - 1
        after = np.where(is_past_end, 0, before + 1)
        to_before = place - before
        to_after = np.where(is_past_end, per_turn - place, 1 - to_before)
        in_view = np.minimum(to_before, to_after) <= 1.01

        first, second = source[before], source[after]
        beams = np.where(to_before <= to_after, first, second)
        with np.errstate(invalid="ignore"):
            is_one_surface = (abs(first - second) < 0.03 + 4 * step * np.minimum(first, second)) & (
                to_before + to_after < 2.5
            )
            between = first + (second - first) * (to_before / (to_before + to_after))
            beams = np.where(is_one_surface, between, beams).astype(np.float32)
            if step < self._step:
                # A table leg must not slip between our beams.
                owner = np.rint((angle_min + step * np.arange(count)) / self._step).astype(int)
                nearest = np.full(len(beams), np.nan, np.float32)
                np.fmin.at(nearest, owner % len(beams), source)
                beams = np.where((nearest < beams - 0.1) | np.isnan(beams), nearest, beams)
        beams[~in_view] = np.nan
        return beams, in_view

    def _explain_gaps(self, beams: Ranges, in_view: NDArray[np.bool_]) -> Ranges:
        lidar, is_gap = self._lidar, np.isnan(beams)
        recent = np.fmin.reduce([np.full_like(beams, np.inf), *self._recent])
        was_surface = recent < _SURE_RETURN * lidar.range_max
        self._recent.append(beams.copy())
        if is_gap.all():
            # The middle of a hall, if the walls drew away first. Otherwise a lidar that has failed.
            self._is_blind = self._is_blind or bool(was_surface.any())
            return beams if self._is_blind else np.where(in_view, np.inf, beams)
        self._is_blind = False

        valid, gaps = np.flatnonzero(~is_gap), np.flatnonzero(is_gap & in_view)
        following = np.searchsorted(valid, gaps)
        left, right = valid[following - 1], valid[following % len(valid)]
        width = ((right - left - 1) % len(beams)) * self._step
        edges = np.minimum(beams[left], beams[right]), np.maximum(beams[left], beams[right])
        close = lidar.range_min + _BLIND_MARGIN
        is_dropped = was_surface[gaps] | (width <= _LONGEST_DROPOUT)
        meaning = np.where(is_dropped | (edges[0] < close), np.nan, np.inf)
        beams[gaps] = np.where(edges[1] < close, -np.inf, meaning)
        # What went into the blind zone is there until a beam passes through its place.
        hidden = gaps[recent[gaps] < close]
        beams[hidden] = np.where(np.isneginf(beams[hidden]), -np.inf, np.nan)
        self._recent[-1][hidden] = recent[hidden]
        return beams
