format: 1
description: DDPG that drives to a destination, charged for being far from it
worlds: ["maze:0-199"]
task:
  observations: {scan: {count: 40}, destination: {}, previous_action: {}}
  round_to_digits: null
  actions: continuous
  hold: 4
  destinations: {within: 4, tolerance: 0.25}
  rewards: {arrival: 3, collision: -3, timeout: -3, remoteness: -0.05}
  max_steps: 200
  enough_completeness: null
steps: 300_000
robots: 64
algorithm: ddpg
ddpg:
  learning_rate: 5.0e-4
  buffer_size: 200_000
  learning_starts: 10_000
  batch_size: 128
  gamma: 0.97
  tau: 0.01
  n_steps: 5
  gradient_steps: 2
  noise: 0.3
evaluation:
  worlds: ["maze:1000-1031"]
  episodes: 96
  max_steps: 200
  every_steps: 50_000
  shield: false
