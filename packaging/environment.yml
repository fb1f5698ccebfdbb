# Everything that Voxwatch is built with. ./run keeps one environment for each state of this file.
name: voxwatch
channels: [conda-forge, nodefaults]
dependencies:
  # toolchain
  - gcc_linux-64=14
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - pkg-config
  - ccache=4
  - clang-tools=22
  - clang-22
  - ruff
  - mypy
  # CUDA
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvtx-dev
  # console
  - qt6-main=6.11
  - qt6-charts=6.11
  - vtk-base=9.6
  - vtk-io-ffmpeg=9.6
  - libboost-headers
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  # engine
  - eigen=5
  - libhwy=1.4
  - tbb-devel=2023
  - yaml-cpp=0.8
  - cli11=2
  - nlohmann_json=3.12
  - ffmpeg=8.*=lgpl*
  - libhwloc=2
  - libutf8proc=2
  # recordings
  - sqlite>=3.50
  - lz4-c=1.10
  - geographiclib-cpp=2
  # calibration
  - ceres-solver=2.2=cpu*
  - libopencv=4.13
  - tomlplusplus=3
  - pugixml=1
  # alerts and figures that leave the machine
  - libcurl=8
  - prometheus-cpp=1.3
  - mosquitto=2
  # many machines
  - libzenohc=1.7
  - ucx=1
  - openssl=3
  # packages
  - patchelf
  - python=3
  # tests and benchmarks
  - libfaketime
  - mediamtx=1
  - x265
  - gtest=1.18
  - benchmark=1.9
