format: 1
description: The thesis's uncertainty agent, as published, trained in Env-1 alone
robot: thesis
worlds: [thesis/env1]
task:
  observations: {beams: {}, previous_action: {}, pose_entropy: {}}
  rewards:
    uncertainty: {weight: 1, eta: 1.0e-4}  # with the thesis's eta of 1, tanh would always be 1
    collision: -100
  actions: thesis
  max_steps: 1000
  enough_completeness: null
steps: 6_000_000
# Stable-Baselines3's defaults. The 2,048 steps of an update come from 16 robots, not from one.
robots: 16
ppo: {n_steps: 128}
compile: true
evaluation: {episodes: 32, every_steps: 500_000}
