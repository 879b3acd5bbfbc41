description: TurtleBot3 Waffle Pi with an LDS-01
body:
  radius: 0.22
  half_track: 0.1435
  max_speed: 0.26
  max_turn_rate: 1.82
  max_acceleration: 1.0
  max_turn_acceleration: 4.0
lidar:
  beams: 360
  range_min: 0.12
  range_max: 3.5
  rate: 5
  sigma: 0.01
  mount: [-0.064, 0, 0]
odometry:
  distance_scale_error: 0.01
  turn_scale_error: 0.003
  heading_drift: 0.003
  distance_noise: 0.005
  heading_noise: 0.004
  turn_noise: 0.004
