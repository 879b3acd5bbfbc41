"""The nodes that run, score and train agents."""
