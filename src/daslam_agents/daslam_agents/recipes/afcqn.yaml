format: 1
extends: fcqn
description: A fully convolutional DQN that picks goals on a lattice, and learns to segment its map
segmentation: 1
