format: 1
description: DQN from the laser to three actions, paid for driving straight
worlds: ["maze:0-199"]
task:
  observations: {scan: {count: 36, field: 270}}
  round_to_digits: null
  actions: [[0.211, 0], [0.05, 0.6], [0.05, -0.6]]
  hold: 3
  rewards: {straight: 0.1, collision: -10}  # a tenth of the published ones
  max_steps: 500
  enough_completeness: null
steps: 250_000
robots: 64
algorithm: dqn
dqn:
  learning_rate: 5.0e-4
  buffer_size: 250_000
  learning_starts: 5_000
  batch_size: 128
  gamma: 0.97
  n_steps: 3
  train_freq: 1
  gradient_steps: 2
  target_update_interval: 4_000
  exploration_fraction: 0.4
  exploration_final_eps: 0.1
evaluation:
  worlds: ["maze:1000-1031"]
  episodes: 32
  max_steps: 500
  every_steps: 25_000
  shield: false
