// Puts an engine's steps and pictures, which come apart, together again. One thread at a time.
#pragma once

#include <array>

#include "core/remote/picture_message.h"

namespace voxwatch::remote {

class ViewReceiver {
 public:
  void take(Snapshot step, Clock::time_point now);
  // It keeps only the crops that this console asked for: the others are other consoles'.
  void take(Picture picture, const Inspection& wanted, Clock::time_point now);
  // A picture that has stopped coming must not pass for a quiet sky.
  void drop_pictures_before(Clock::time_point time);
  void drop_unwanted(const Inspection& wanted);
  // Until the next step, every camera is shown as lost, or as ended.
  void go_blind(CameraState state);

  // Null before the first step. The same pointer for as long as nothing has changed.
  std::shared_ptr<const Snapshot> newest(Clock::time_point now);

 private:
  struct Kept {
    Picture picture;
    Clock::time_point time;
  };

  template <class Test>
  void drop_if(Test test);

  std::optional<Snapshot> step_;
  Clock::time_point step_time_;
  std::vector<std::array<Kept, 3>> pictures_;  // by camera and role
  std::shared_ptr<const Snapshot> whole_;
  bool pictures_changed_ = false;
};

}  // namespace voxwatch::remote
