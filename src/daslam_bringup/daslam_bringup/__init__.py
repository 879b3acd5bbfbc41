"""What the launch files are made from."""
