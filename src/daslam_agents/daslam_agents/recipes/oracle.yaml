format: 1
extends: sparse
description: As sparse, and paid for the true share of the floor that it sees
task: {rewards: {completeness: 15}}
