format: 1
extends: placed-ddqn
description: Dueling double DQN from the laser to three actions, paid for driving straight
dqn: {dueling: true}
