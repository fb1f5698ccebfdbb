# The standard scene: twenty 8K cameras and 250 specks.
# Accuracy runs on a CPU use it at a width of 1920 pixels.
version: 1
scenario:
  seed: 1
  duration_s: 60
  volume: {min: [-300, -300, 0], max: [300, 300, 600]}
  ring:
    stations: 10
    pair_spacing_m: 30
    radius_m: 600
    height_m: 0
    aim: [0, 0, 300]
    size: [7680, 4320]
    field_of_view_deg: 70
    distortion: [-0.1, 0, 0, 0, 0]
    fps: 30
  picture: {bits: 8, brightness: 140, noise: 4}
  clouds: {contrast: 50, speed_mps: 5}
  flyers:
    count: 250
    region: {min: [-200, -200, 210], max: [200, 200, 390]}
    speed_mps: [5, 25]
    max_turn_mps2: 9.81
    sigma_px: 1.2
    contrast: 40
    shade: mixed
  errors: {aim_px: 0.5, clock_spread_frames: 1, detection_px: 0.2}
