# For objects that fill tens or hundreds of pixels, such as people and animals in a room.
motion:
  binning: 4
objects:
  model: body
