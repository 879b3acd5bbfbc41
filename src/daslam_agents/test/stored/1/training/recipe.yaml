format: 1
description: A few steps of training
robot: burger
worlds: [rooms]
task:
  observations:
    beams: {}
    previous_action: {}
    known_share: {}
  round_to_digits: 2
  actions:
  - [0.5, 0.0]
  - [0.05, 0.3]
  - [0.05, -0.3]
  rewards: {known_area: 1.0, collision: -100.0}
  max_steps: 1000
  enough_completeness: 0.995
slam: {resolution: 0.05, keyframe_distance: 0.35, keyframe_turn: 0.5, 
    close_loops: true, match_every_scan: false}
steps: 64
seed: 0
robots: 2
randomise:
  noise: [1.0, 1.0]
  drift: [1.0, 1.0]
  latency_s: [0.0, 0.0]
  people: [0.0, 0.0]
  dropout: [0.0, 0.0]
  dark_share: [0.0, 0.0]
  slips: [0.0, 0.0]
  share: 1.0
  lidar_ranges: []
algorithm: ppo
ppo: {learning_rate: 0.0003, n_steps: 16, batch_size: 16, n_epochs: 1, gamma: 
    0.99, gae_lambda: 0.95, clip_range: 0.2, ent_coef: 0.0}
a2c: {learning_rate: 0.0007, n_steps: 5, gamma: 0.99, gae_lambda: 1.0, ent_coef: 
    0.0}
dqn: {learning_rate: 0.0001, buffer_size: 1000000, learning_starts: 100, 
    batch_size: 32, gamma: 0.99, train_freq: 4, gradient_steps: 1, 
    target_update_interval: 10000, exploration_fraction: 0.1, 
    exploration_final_eps: 0.05}
network:
  features: null
  lstm_size: 64
  layers: [8]
device: auto
compile: false
imitation: 0.0
anneal_learning_rate: false
action_selection: sampled
evaluation:
  worlds: [rooms]
  episodes: 1
  max_steps: 20
  every_steps: 1000000
  keep: best
