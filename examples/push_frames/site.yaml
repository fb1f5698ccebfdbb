# Three cameras that look straight up. They need no source, as the program pushes their frames.
version: 1
volume: {min: [-10, -5, 10], max: [10, 5, 30]}
cameras:
  - name: west
    size: [640, 480]
    focal: [450, 450]
    centre: [320, 240]
    position: [-4, 0, 0]
    rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
  - name: north
    size: [640, 480]
    focal: [450, 450]
    centre: [320, 240]
    position: [0, 4, 0]
    rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
  - name: east
    size: [640, 480]
    focal: [450, 450]
    centre: [320, 240]
    position: [4, 0, 0]
    rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
