# policy_node is alive, and says whose velocities the watchdog may pass on.
uint8 NOBODY = 0
uint8 POLICY = 1  # cmd_vel_policy
uint8 NAV2 = 2    # cmd_vel_nav

uint8 driver
