format: 1
description: A fully convolutional dueling DQN that picks goals on a lattice, or stops
worlds: ["flat:0-299", "house:0-29"]
task:
  observations: {map_image: {}}
  round_to_digits: null
  actions: lattice
  lattice: {cell: 0.4, side: 48}
  rewards:
    information: 2.0e-4  # 0.08 for a square metre
    distance: -0.04
    failed_goal: -1
    stop: {weight: 1, share: 0.85}
  max_steps: 100
  enough_completeness: null
  aim: 0.85
steps: 10_496  # 20,000 updates
robots: 16
algorithm: dqn
network: {layers: [16, 16, 16, 16]}
dqn:
  double: true
  dueling: true
  learning_rate: 1.5e-3
  buffer_size: 20_000
  learning_starts: 496
  batch_size: 16
  gamma: 0.6  # nearer to 1, a goal that shows nothing is worth about as much as stopping
  train_freq: 1
  gradient_steps: 32
  target_update_interval: 128
  exploration_fraction: 0.4
  exploration_final_eps: 0.15
anneal_learning_rate: true
evaluation: {worlds: ["flat:1000-1015"], episodes: 16, max_steps: 50, every_steps: 2_624, keep: last}
