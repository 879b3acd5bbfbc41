format: 1
extends: goal-obstacles
description: As goal-obstacles, and paid for the entropy that it removes from its map
task: {rewards: {information: 1.5e-4}}
