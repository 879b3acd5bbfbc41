format: 1
extends: fcqn
description: AFCQN's baseline, whose dense layers take one size of map
dqn: {dueling: false}
