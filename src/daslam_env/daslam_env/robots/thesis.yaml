description: The Burger as the DA-SLAM thesis simulates it, faster than a real one
body:
  radius: 0.12  # the thesis calls anything nearer a collision
  half_track: 0.08
  max_speed: 0.5
  max_turn_rate: 2.84
  max_acceleration: 1.0
  max_turn_acceleration: 6.0
lidar:
  beams: 360
  range_min: 0.12
  range_max: 3.5
  rate: 5
  sigma: 0.01
  mount: [0, 0, 0]
odometry:
  distance_scale_error: 0.01
  turn_scale_error: 0.003
  heading_drift: 0.003
  distance_noise: 0.005
  heading_noise: 0.004
  turn_noise: 0.004
