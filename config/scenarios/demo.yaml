# A small flock under drifting clouds, light enough to be drawn and tracked in real time on two cores.
version: 1
scenario:
  seed: 1
  duration_s: 60
  volume: {min: [-40, -40, 20], max: [40, 40, 60]}
  ring:
    stations: 6
    radius_m: 100
    height_m: 2
    aim: [0, 0, 40]
    size: [640, 360]
    field_of_view_deg: 65
    distortion: [-0.05, 0, 0, 0, 0]
    fps: 30
  picture: {bits: 8, brightness: 150, noise: 3}
  clouds: {contrast: 70, speed_mps: 5}
  flyers:
    count: 16
    region: {min: [-36, -36, 24], max: [36, 36, 56]}
    speed_mps: [4, 10]
    max_turn_mps2: 7
    sigma_px: 1.3
    contrast: 90
    shade: darker
  errors: {aim_px: 0.2, clock_spread_frames: 1, detection_px: 0.2}
