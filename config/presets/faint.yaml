# For objects at the noise, which no single camera can tell from it. It wants many well-calibrated cameras.
faint:
  enabled: true
motion:
  peak_sigma: 4.5  # at most: the search derives its own threshold
  merge_px: 0  # or noise nearby would join a speck, and pull it aside
carving:
  max_cells: 400000  # at 8K, more would reach only a little fainter, at half the rate
  tolerance_px: 1.25  # chance agreements grow with its square, in each camera
adaptive:
  quality:
    enabled: false  # binning would drown an object of one pixel
tracking:
  confirm_steps: 3  # the rate of false alarms decides when that is too few
