format: 1
extends: goal-distance
description: As goal-distance, and charged for the obstacles near it on its map
task: {rewards: {obstacles_on_map: -0.05}}
