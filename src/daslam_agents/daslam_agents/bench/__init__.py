"""Agents compared over worlds and seeds."""
