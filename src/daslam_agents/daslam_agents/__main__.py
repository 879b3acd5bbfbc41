from daslam_agents.cli import main

main()
