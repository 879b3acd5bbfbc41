format: 1
extends: placed-ddqn
description: As placed-ddqn, and paid for being sure of its pose
task: {rewards: {certainty: 0.1}}
