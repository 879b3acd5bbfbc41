format: 1
extends: placed-d3qn
description: As placed-d3qn, and paid for being sure of its pose
task: {rewards: {certainty: 0.1}}
