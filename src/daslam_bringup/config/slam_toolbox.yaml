# For a TurtleBot3 indoors. The launch files add max_laser_range from the robot's profile.
/**:
  ros__parameters:
    scan_topic: scan_resampled
    map_name: map  # relative, so that it follows the namespace
    base_frame: base_footprint
    resolution: 0.05
    use_map_saver: false
    enable_interactive_mode: false
    transform_publish_period: 0.04
    transform_timeout: 0.2

    # The map is rebuilt this often, in wall time. An agent decides on what it last showed.
    map_update_interval: 0.25
    # Turning in place adds no scan, so take one often while driving.
    minimum_time_interval: 0.1
    minimum_travel_distance: 0.2
    minimum_travel_heading: 0.1
    # One beam makes a cell known. At 3.5 m, beams are more than a cell apart.
    min_pass_through: 0
    occupancy_threshold: 0.1

    scan_buffer_size: 15
    scan_buffer_maximum_scan_distance: 4.0
    link_scan_maximum_distance: 1.0
    link_match_minimum_response_fine: 0.1
    correlation_search_space_dimension: 0.3
    correlation_search_space_resolution: 0.01
    correlation_search_space_smear_deviation: 0.03
    # Keeps near the odometry. Otherwise the two faces of a thin wall are matched to each other.
    distance_variance_penalty: 0.07
    coarse_search_angle_offset: 0.14
    loop_search_maximum_distance: 2.0
    loop_search_space_dimension: 2.0
    loop_match_minimum_chain_size: 10
    loop_match_maximum_variance_coarse: 3.0
    loop_match_minimum_response_coarse: 0.35
    loop_match_minimum_response_fine: 0.45
