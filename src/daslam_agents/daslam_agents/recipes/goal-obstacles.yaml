format: 1
extends: goal-progress
description: As goal-progress, and charged for the nearest obstacle
task: {rewards: {nearest_obstacle: -0.001}}
