format: 1
description: DDPG with continuous velocities, paid only for completing the map
worlds: ["maze:0-199"]
task:
  observations:
    scan: {count: 80}
    pose: {}
    previous_action: {}
    known_share: {}
    steps_left: {horizon: 500}
  round_to_digits: null
  actions: continuous
  hold: 4
  rewards: {completed: {weight: 5, share: 0.93}, collision: -2}
  max_steps: 500
  enough_completeness: 0.93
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
  episodes: 32
  max_steps: 500
  every_steps: 50_000
  shield: false
