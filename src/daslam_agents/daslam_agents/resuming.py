"""Going on from a saved run. The robot maps afresh until it can tell where it is in the old map."""

from pathlib import Path

from daslam_agents.history import load_history
from daslam_native import Belief

_NEW_AREA = 6.0  # m² between tries
_MOST_AREA = 150.0  # m² of fresh map, within which it must have found itself


class Resumption:
    def __init__(self, folder: Path) -> None:
        from daslam_agents.locating import Locator  # slow to import

        self._history = load_history(folder)
        self._locator = Locator(self._history.draw())
        self._area_tried = -_NEW_AREA
        self.is_located = False

    def locate(self, belief: Belief, is_last_chance: bool = False) -> bool:
        """Tries if the map has grown enough. On success the belief takes on the saved map."""
        if belief.known_area > self._area_tried + (0 if is_last_chance else _NEW_AREA):
            self._area_tried = belief.known_area
            if frame := self._locator.locate(belief.grid):
                belief.continue_from(self._history, frame)
                self.is_located = True
        return self.is_located

    @property
    def is_hopeless(self) -> bool:
        return not self.is_located and self._area_tried > _MOST_AREA
