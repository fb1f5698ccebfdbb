// Four simulated cameras of 320 x 240, each published as H.264 through an RTSP server of its own. They watch
// three flyers that circle, so that the footage repeats with no seam. One thread.
#pragma once

#include <array>
#include <list>

#include "core/engine/snapshot.h"
#include "core/simulation/simulation.h"
#include "tests/support/cameras/rtsp_publisher.h"
#include "tests/support/cameras/rtsp_server.h"

namespace voxwatch::testing {

class RtspRig {
 public:
  static constexpr int kCameras = 4;
  static constexpr int kFlyers = 3;

  RtspRig();

  const Site& site() const { return site_; }
  RtspServer& server(int camera) { return servers_[camera]; }

  // The flyers that have a track within a metre, in a step of the run with that epoch.
  int flyers_found(const FusionResult& step, const std::string& epoch) const;

 private:
  Simulation simulation_;
  Site site_;
  std::chrono::system_clock::time_point began_;
  std::array<RtspServer, kCameras> servers_;
  std::list<RtspPublisher> publishers_;
};

}  // namespace voxwatch::testing
