"""Worlds, robot profiles and tasks. Importing this package registers the Gymnasium environments."""

import gymnasium

for _task in ("completeness", "uncertainty", "combined"):
    gymnasium.register(
        f"DASLAM/{_task.title()}-v0",
        entry_point="daslam_env.gym_env:TaskEnv",
        vector_entry_point="daslam_env.gym_env:TaskVectorEnv",
        kwargs={"task": _task},
    )
