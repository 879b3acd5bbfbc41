"""What each subcommand does. cli.py imports one only when it is called, to start quickly."""
