"""Where a robot's runs are saved: every so often while they last, and when they end."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from daslam_agents.outputs import RUN_FILES, SAVE_SECONDS, prepare_folder
from daslam_agents.ros.logbook import Logbook
from daslam_env.errors import InputError
from daslam_native import Belief


class Archive:
    """The first run goes into `out`, and later ones beside it. `facts` go into each result."""

    def __init__(self, out: str, is_map_adopted: bool, log: Any, **facts: Any) -> None:
        self._out = self._unused_out = prepare_folder(Path(out), "", RUN_FILES) if out else None
        self._is_map_adopted, self._log, self._facts = is_map_adopted, log, facts
        self._folder: Path | None = None  # of the run that is on
        self._writer = ThreadPoolExecutor(1)  # a slow card must not hold up the wheels
        self._writing: Future[None] | None = None
        self._saved_at = time.monotonic()

    def keep_up(self, logbook: Logbook, belief: Belief) -> None:
        if time.monotonic() < self._saved_at + SAVE_SECONDS or (
            self._writing and not self._writing.done()
        ):
            return
        self._saved_at = time.monotonic()
        if self._writing and (error := self._writing.exception()):
            self._log.warning(f"the map was not saved: {error}")
        try:
            self._writing = self._writer.submit(
                logbook.snapshot(belief, self._is_map_adopted), self._claim()
            )
        except InputError as error:
            self._log.warning(f"the map was not saved: {error}")

    def finish(self, logbook: Logbook, belief: Belief) -> Path | None:
        """If the run's disk has gone, the map is still worth keeping."""
        wait([self._writing] if self._writing else [])
        try:
            for find_folder in (
                self._claim,
                self._new_folder,
                lambda: self._new_folder(Path.home() / "daslam-runs"),
            ):
                try:
                    return self._save(find_folder(), logbook, belief)
                except (InputError, OSError) as error:
                    self._log.warning(f"saving elsewhere, because {error}")
        finally:
            self._folder = None
        self._log.error("the map could not be saved; call ~/save with a folder that can be written")
        return None

    def save_copy(self, folder: Path | None, logbook: Logbook, belief: Belief) -> Path:
        """Into `folder`, or else a new one."""
        return self._save(
            prepare_folder(folder, "", RUN_FILES) if folder else self._new_folder(), logbook, belief
        )

    def _claim(self) -> Path:
        if self._folder is None:
            out, self._unused_out = self._unused_out, None
            self._folder = prepare_folder(out, "", RUN_FILES) if out else self._new_folder()
        return self._folder

    def _new_folder(self, parent: Path | None = None) -> Path:
        return prepare_folder(
            None, f"ros-{self._facts['agent']}", RUN_FILES, parent or self._out or Path("runs")
        )

    def _save(self, folder: Path, logbook: Logbook, belief: Belief) -> Path:
        logbook.save(folder, belief, self._is_map_adopted, **self._facts)
        self._log.info(f"saved the map in {folder.resolve()}")
        return folder.resolve()
