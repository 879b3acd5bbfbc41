format: 1
extends: sparse
description: As sparse, and paid for coming to new places
task: {rewards: {curiosity: 0.25}}
