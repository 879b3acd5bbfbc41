"""Finds the rigid motion that lays one map's walls on another's, from any starting frame."""

import math

import numpy as np
from scipy import fft, ndimage
from scipy.spatial import KDTree

from daslam_env.poses import Points, rigid_alignment, rotation, share_near

_SEARCH_CELLS = 128  # across the larger map
_ANGLES = 180
_CANDIDATES = 8
_MOST_POINTS = 4000

Motion = tuple[Points, Points]  # a rotation, then a shift


def align(walls: Points, reference: Points) -> Motion:
    """Tries every angle on a coarse grid, and refines the best few by closest points."""
    motions = likely_motions(walls, reference, KDTree(reference))
    sample = walls[:: len(walls) // _MOST_POINTS + 1]
    fits = [share_near(sample @ turn.T + shift, reference) for turn, shift in motions]
    # Maps that share a frame stay in it, even where a symmetric plan fits as well otherwise.
    fits[0] += 0.005
    return motions[int(np.argmax(fits))]


def likely_motions(walls: Points, reference: Points, tree: KDTree, peaks: int = 1) -> list[Motion]:
    """The first is refined from no motion at all. `peaks` shifts are kept for each angle."""
    span = max(math.hypot(*np.ptp(points, axis=0)) for points in (walls, reference))
    cell = max(span / _SEARCH_CELLS, 0.05)
    guesses = [(np.eye(2), np.zeros(2)), *_search(walls, reference, cell, peaks)]
    sample = walls[:: len(walls) // _MOST_POINTS + 1]
    return [_refine(sample, tree, guess, 2 * cell) for guess in guesses]


def _search(walls: Points, reference: Points, cell: float, peaks: int) -> list[Motion]:
    size = 2 * _SEARCH_CELLS + 32  # room for every overlap, so that none wraps round

    def spectrum(points: Points, blur: float) -> Points:
        image = np.zeros((size, size), np.float32)
        image[tuple(((points - points.min(axis=0)) / cell).astype(int).T)] = 1
        if blur:
            image = ndimage.gaussian_filter(image, blur, mode="wrap")
        return np.asarray(fft.rfft2(image))

    def overlap_at(angle: float) -> Points:
        return np.asarray(
            fft.irfft2(target * spectrum(walls @ rotation(angle).T, 0).conj(), (size, size))
        )

    target, angles = spectrum(reference, 1), np.arange(_ANGLES) * math.tau / _ANGLES
    scores = np.array([overlap_at(angle).max() for angle in angles])
    scores[ndimage.maximum_filter1d(scores, 5, mode="wrap") > scores] = 0
    motions = []
    for angle in angles[np.argsort(-scores)[:_CANDIDATES]]:
        overlap, turn = overlap_at(angle), rotation(angle)
        overlap[ndimage.maximum_filter(overlap, 5, mode="wrap") > overlap] = 0
        for peak in np.argsort(-overlap, axis=None)[:peaks]:
            cells = (np.array(divmod(peak, size)) + size // 2) % size - size // 2
            motions.append(
                (turn, reference.min(axis=0) - (walls @ turn.T).min(axis=0) + cells * cell)
            )
    return motions


def _refine(points: Points, tree: KDTree, motion: Motion, first_reach: float) -> Motion:
    for reach in np.geomspace(max(first_reach, 0.2), 0.1, 40):
        moved = points @ motion[0].T + motion[1]
        distances, nearest = tree.query(moved, distance_upper_bound=reach)
        if (paired := np.isfinite(distances)).sum() < 3:
            break
        motion = rigid_alignment(points[paired], tree.data[np.asarray(nearest)[paired]])
    return motion
