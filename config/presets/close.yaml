# For objects that fill tens or hundreds of pixels, such as people and animals in a room.
motion:
  binning: 4
  # A tile's own noise would learn a slow, wide object as noise, and swallow it.
  noise_scope: frame
  min_noise: 6  # faint shadows stay below the threshold
  peak_sigma: 5
  clip_sigma: 100
  learning_rate: 0.15  # slower leaves a trail behind the object; faster breaks it into pieces
  warm_up_frames: 3
  merge_px: 24
  min_area_px: 64
  max_lit_share: 0.5
carving:
  tolerance_px: 8
  agreement: 0.8  # a camera hardly ever misses a large object, so its silence counts for much
objects:
  model: body
tracking:
  max_speed_mps: 5
  confirm_steps: 4
