import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-m", "daslam_agents"]


@pytest.fixture
def daslam(command, tmp_path):
    """Runs the command as a user would, in an empty folder."""

    def run(*arguments):
        return subprocess.run(
            [*command, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True
        )

    return run
