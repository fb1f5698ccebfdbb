// The states that the user's edits have passed through, to undo and redo. One thread.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <utility>

#include "core/site/site.h"
#include "ui/models/knob_changes.h"

namespace voxwatch::ui {

// All that the user can edit.
struct Draft {
  std::shared_ptr<const Site> site;
  Settings settings;
  Preset preset;
};

class EditHistory {
 public:
  static constexpr std::size_t kMostSteps = 200;

  explicit EditHistory(Draft first) : drafts_{std::move(first)} {}

  // Forgets what had been undone.
  void record(const Draft& draft) {
    drafts_.resize(present_ + (gesture_recorded_ ? 0 : 1));
    drafts_.push_back(draft);
    if (drafts_.size() > kMostSteps + 1) drafts_.pop_front();
    present_ = drafts_.size() - 1;
    gesture_recorded_ = in_gesture_;
  }

  // All that is recorded during one gesture, such as a drag, is one step.
  void set_in_gesture(bool in_gesture) {
    in_gesture_ = in_gesture;
    gesture_recorded_ = false;
  }

  bool can_undo() const { return present_ > 0; }
  bool can_redo() const { return present_ + 1 < drafts_.size(); }
  const Draft& undo() { return go_to(present_ - 1); }
  const Draft& redo() { return go_to(present_ + 1); }

 private:
  const Draft& go_to(std::size_t index) {
    gesture_recorded_ = false;
    present_ = index;
    return drafts_.at(index);
  }

  std::deque<Draft> drafts_;
  std::size_t present_ = 0;
  bool in_gesture_ = false;
  bool gesture_recorded_ = false;
};

}  // namespace voxwatch::ui
