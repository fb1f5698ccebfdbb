# For objects that fill tens or hundreds of pixels, such as people and animals in a room.
motion:
  binning: 4
  # A tile's own noise would learn a slow, wide object as noise, and swallow it.
  noise_scope: frame
  min_noise: 6  # faint shadows stay below the threshold
  peak_sigma: 5
  clip_sigma: 100
  learning_rate: 0.1
  warm_up_frames: 3
  merge_px: 24
  min_area_px: 64
  max_lit_share: 0.5
carving:
  tolerance_px: 16
  agreement: 0.8  # a camera hardly ever misses a large object, so its silence counts for much
objects:
  model: body
tracking:
  max_speed_mps: 10
  confirm_steps: 4
  coast_s: 1
