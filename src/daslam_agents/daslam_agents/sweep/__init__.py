"""A search over a recipe's keys."""
