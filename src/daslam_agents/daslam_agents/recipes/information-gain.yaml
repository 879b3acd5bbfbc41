format: 1
extends: sparse
description: As sparse, and paid for the entropy that it removes from its map
task: {rewards: {information: 6.0e-4}}
