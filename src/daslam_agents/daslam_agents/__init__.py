"""Agents, exploration runs, training, reports and the `daslam` command."""
