format: 1
extends: goal-distance
description: DDPG that drives to a destination, paid for each metre nearer
task: {rewards: {remoteness: 0, approach: 1}}
