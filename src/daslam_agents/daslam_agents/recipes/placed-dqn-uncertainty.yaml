format: 1
extends: placed-dqn
description: As placed-dqn, and paid for being sure of its pose
task: {rewards: {certainty: 0.1}}
