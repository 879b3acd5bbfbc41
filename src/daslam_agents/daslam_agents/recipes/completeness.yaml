format: 1
description: PPO with five directions and three actions, paid for the floor that it sees
robot: burger
worlds: ["house:0-199"]
task:
  observations:
    sectors: {}
    unknown: {}
    previous_action: {}
    known_share: {nominal_area: 200}
  round_to_digits: null
  rewards:
    swept_area: 0.3
    collision: -2
  max_steps: 2500
steps: 8_000_000
robots: 128
ppo:
  learning_rate: 1.0e-3
  n_steps: 128
  batch_size: 2048
  n_epochs: 4
  gamma: 0.995
  ent_coef: 0.005
anneal_learning_rate: true
