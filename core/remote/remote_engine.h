// An engine in another process, as a console sees it. Nothing done to it stops that engine: stop() and the
// destructor only detach. It takes no tap. Any thread.
#pragma once

#include <functional>

#include "core/engine/engine.h"

namespace voxwatch {

enum class Contact : std::uint8_t {
  kWhole,
  kLost,        // it is being sought; every camera is shown as lost, and a critical alert is open
  kSuperseded,  // another run answers, or the permission has changed: attach afresh
};

// retune() and revise() send only what differs from the tuning that their caller last got or gave, so two
// consoles do not undo one another's changes. While the link is not whole, changes are dropped.
class RemoteEngine : public Engine {
 public:
  virtual Contact contact() const = 0;
};

// Waits for the engine at `settings.endpoint`, and often tells `keep_waiting` so. Throws InputError where
// that gives false, and for settings that are unsafe.
std::unique_ptr<RemoteEngine> attach_to_engine(
    const NetworkSettings& settings, const std::function<bool(const std::string& what)>& keep_waiting);

}  // namespace voxwatch
