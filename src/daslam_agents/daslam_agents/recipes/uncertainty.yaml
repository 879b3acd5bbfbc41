format: 1
description: PPO with five directions and three actions, paid for mapping while sure of its pose
robot: burger
worlds: ["house:0-99", "maze:0-199"]
randomise: {noise: [0.5, 2], drift: [0.5, 3], latency_s: [0, 0.15]}
task:
  observations: {sectors: {}, unknown: {}, previous_action: {}, pose_entropy: {}}
  round_to_digits: null
  actions: [[0.211, 0], [0.05, 1], [0.05, -1]]
  rewards:
    uncertainty: {weight: 0.2}
    certainty_gained: 2
    unseen_halved: 1.5
    distance: 0.1
    collision: -6
  max_steps: 3000
steps: 2_000_000
robots: 64
ppo:
  learning_rate: 1.0e-3
  n_steps: 128
  batch_size: 1024
  n_epochs: 3
  gamma: 0.998
  gae_lambda: 0.97
  ent_coef: 0.005
anneal_learning_rate: true
