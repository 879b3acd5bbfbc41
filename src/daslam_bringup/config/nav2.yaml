# For a TurtleBot3 that explores. The launch files add the radius and the speed from its profile.
/**/bt_navigator:
  ros__parameters:
    robot_base_frame: base_footprint
    bt_loop_duration: 20
    default_server_timeout: 1000

/**/planner_server:
  ros__parameters:
    expected_planner_frequency: 1.0
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_navfn_planner/NavfnPlanner
      tolerance: 0.25  # a frontier can lie on the map's edge, which NavFn treats as a wall
      allow_unknown: false

/**/controller_server:
  ros__parameters:
    controller_frequency: 20.0
    failure_tolerance: 0.5
    progress_checker:
      plugin: nav2_controller::SimpleProgressChecker
      required_movement_radius: 0.1
      movement_time_allowance: 6.0
    goal_checker_plugins: [goal_checker]
    goal_checker:
      plugin: nav2_controller::SimpleGoalChecker
      xy_goal_tolerance: 0.08
      yaw_goal_tolerance: 6.3  # the lidar sees all round
    controller_plugins: [FollowPath]
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      lookahead_dist: 0.25
      use_rotate_to_heading: true
      rotate_to_heading_min_angle: 0.6
      rotate_to_heading_angular_vel: 1.2
      max_angular_accel: 10.0
      regulated_linear_scaling_min_radius: 0.3
      regulated_linear_scaling_min_speed: 0.08
      use_cost_regulated_linear_velocity_scaling: false
      approach_velocity_scaling_dist: 0.2
      min_approach_linear_velocity: 0.08
      # The watchdog's shield does this from the scan itself. On 5 cm cells it shuts narrow doors.
      use_collision_detection: false
      transform_tolerance: 0.5

/**/behavior_server:
  ros__parameters:
    robot_base_frame: base_footprint
    transform_tolerance: 0.5
    behavior_plugins: [spin, backup, wait]
    spin: {plugin: nav2_behaviors/Spin}
    backup: {plugin: nav2_behaviors/BackUp}
    wait: {plugin: nav2_behaviors/Wait}

/**/global_costmap:
  ros__parameters:
    robot_base_frame: base_footprint
    update_frequency: 5.0
    publish_frequency: 0.0
    transform_tolerance: 1.0
    resolution: 0.05
    track_unknown_space: true
    plugins: [static_layer, obstacle_layer, inflation_layer]
    static_layer:
      plugin: nav2_costmap_2d::StaticLayer
      map_topic: map
    obstacle_layer:
      plugin: nav2_costmap_2d::ObstacleLayer
      observation_sources: scan
      scan: {topic: scan, data_type: LaserScan, clearing: true, max_obstacle_height: 2.0}
    inflation_layer:
      plugin: nav2_costmap_2d::InflationLayer
      cost_scaling_factor: 8.0

/**/local_costmap:
  ros__parameters:
    global_frame: odom
    robot_base_frame: base_footprint
    update_frequency: 5.0
    publish_frequency: 2.0  # recoveries check it
    transform_tolerance: 1.0
    rolling_window: true
    width: 3
    height: 3
    resolution: 0.05
    plugins: [obstacle_layer, inflation_layer]
    obstacle_layer:
      plugin: nav2_costmap_2d::ObstacleLayer
      observation_sources: scan
      scan: {topic: scan, data_type: LaserScan, clearing: true, max_obstacle_height: 2.0}
    inflation_layer:
      plugin: nav2_costmap_2d::InflationLayer
      cost_scaling_factor: 8.0
