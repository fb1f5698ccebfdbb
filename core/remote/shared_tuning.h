// A console's view of the settings and the site, which others edit too: the engine's, or its own for as long
// as the engine has not confirmed a change. One thread at a time.
#pragma once

#include "core/remote/protocol.h"

namespace voxwatch::remote {

class SharedTuning {
 public:
  explicit SharedTuning(const EngineDescription& description);

  // Later edits count from this.
  Tuning show();
  // Either part may be null, to leave it as it is.
  void edit(Tuning wanted);
  void hold(bool held);
  // Returns whether there was anything to give up.
  bool give_up_changes();

  // Throws InputError.
  void hear(const Beat& beat, const Seat& seat);

  const Tuning& engines() const { return engines_; }
  std::uint64_t revision() const { return revision_; }
  // With no console and no run.
  const Change& unconfirmed() const { return change_; }

 private:
  bool is_settled() const { return change_.edits.empty() && !change_.held; }

  Tuning first_, engines_, shown_;
  std::uint64_t revision_ = 0;
  Change change_;
};

}  // namespace voxwatch::remote
