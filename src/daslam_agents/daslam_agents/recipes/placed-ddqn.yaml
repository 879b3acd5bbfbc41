format: 1
extends: placed-dqn
description: Double DQN from the laser to three actions, paid for driving straight
dqn: {double: true}
