description: TurtleBot3 Burger with an LDS-02, at its firmware's speed limits
body:
  radius: 0.124  # the farthest corner of its collision box
  half_track: 0.08
  max_speed: 0.211
  max_turn_rate: 2.635
  max_acceleration: 1.0
  max_turn_acceleration: 6.0
lidar:
  beams: 360
  range_min: 0.16
  range_max: 8.0
  rate: 5
  sigma: 0.01
  mount: [-0.032, 0, 0]
odometry:
  distance_scale_error: 0.01
  turn_scale_error: 0.003
  heading_drift: 0.003
  distance_noise: 0.005
  heading_noise: 0.004
  turn_noise: 0.004
