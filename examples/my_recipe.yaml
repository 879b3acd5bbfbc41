description: Uses the terms, the actions and the network of my_plugin.py
worlds: ["maze:0-19"]
task:
  observations: {sectors: {}, unknown: {}, openness: {}}
  actions: five_ways
  rewards:
    swept_area: 0.3
    elbow_room: {weight: 0.001, wanted: 0.25}
    collision: -2
network: {features: normalised}
steps: 500_000
ppo: {n_steps: 128, batch_size: 1024, n_epochs: 4, learning_rate: 1.0e-3}
evaluation: {worlds: ["maze:1000-1007"], episodes: 16, max_steps: 1500, every_steps: 250_000}
