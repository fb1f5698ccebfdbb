// Whether one camera is lost or noisy. The caller gives the times. One thread.
#pragma once

#include <string>

#include "core/monitoring/alert_book.h"
#include "core/monitoring/hysteresis.h"
#include "core/settings/settings.h"

namespace voxwatch {

struct CameraContact {
  bool faulted = false;
  double silent_s = 0;        // for which a frame has been awaited; 0 where none is due
  double frame_period_s = 0;  // 0 where unknown
  std::string cause;          // where it is known
  bool missed = false;        // the steps go on without it, though a pause may have cut its silence short
};

struct CameraNoise {
  bool overflowed = false;
  bool shaken = false, frozen = false;
  int stray_blobs = 0;  // beyond one for each track
};

class CameraRules {
 public:
  CameraRules(int camera, const std::string& name);

  void judge_contact(const CameraContact& contact, double now_s, const AlertSettings& settings,
                     AlertBook& book);
  void judge_noise(const CameraNoise& noise, double now_s, const AlertSettings& settings, AlertBook& book);

 private:
  int camera_;
  std::string title_;
  Hysteresis lost_, noisy_;
  bool told_unsteady_ = false;  // the open alert says "left out", and not "noisy"
};

}  // namespace voxwatch
