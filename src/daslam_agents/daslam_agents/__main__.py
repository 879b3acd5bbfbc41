#!/usr/bin/env python3
from daslam_agents.cli import main

main()
