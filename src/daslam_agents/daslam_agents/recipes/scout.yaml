format: 1
description: Chooses among viewpoints, loop closures and stopping, for the shortest drive
robot: burger
worlds: ["flat:0-299", "house:0-39", "institute:0-23", "office:0-7"]
randomise:
  share: 0.15
  noise: [0.5, 4]
  drift: [0.5, 15]
  latency_s: [0, 0.15]
  people: [0, 1.5]
  dropout: [0, 0.04]
  dark_share: [0, 0.05]
  slips: [0, 5]
  lidar_ranges: [3.5, 3.5, 3.5, 3.5, 8, 3.5, 3.5, 3.5, 3.5, 3.5, 12]
task:
  observations: {candidates: {}}
  round_to_digits: null
  actions: candidates
  # In tens of metres. Before 95%, a metre that is not wasted earns what it costs.
  rewards:
    distance_to_95: -0.08
    distance: -0.012
    duration: -0.0015
    work_done: 0.1
  max_steps: 2000
  enough_completeness: null
steps: 280_000
robots: 64
network: {layers: [64, 64]}
ppo:
  learning_rate: 7.0e-4
  n_steps: 32
  batch_size: 256
  n_epochs: 3
  gamma: 0.97
  gae_lambda: 0.85
  ent_coef: 0.001
imitation: 20
anneal_learning_rate: true
action_selection: greedy
evaluation:
  worlds: ["flat:1000-1007"]
  episodes: 8
  max_steps: 300
  every_steps: 40_000
  keep: last  # a choice between them would take more runs than the training does
