"""Worlds, robot profiles and tasks. Importing this package registers the Gymnasium environments."""

import gymnasium

gymnasium.register(
    "DASLAM/Completeness-v0",
    entry_point="daslam_env.gym_env:TaskEnv",
    vector_entry_point="daslam_env.gym_env:TaskVectorEnv",
)
