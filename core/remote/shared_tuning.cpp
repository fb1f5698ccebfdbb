#include "core/remote/shared_tuning.h"

#include "core/settings/knobs.h"

namespace voxwatch::remote {

SharedTuning::SharedTuning(const EngineDescription& description)
    : first_{std::make_shared<const Settings>(description.settings), description.site},
      engines_(first_),
      shown_(first_) {}

Tuning SharedTuning::show() {
  if (change_.edits.empty()) shown_ = engines_;
  return shown_;
}

void SharedTuning::edit(Tuning wanted) {
  if (!wanted.settings) wanted.settings = shown_.settings;
  if (!wanted.site) wanted.site = shown_.site;
  const Edits edits = edits_between(shown_, wanted);
  if (edits.empty()) return;
  shown_ = {std::make_shared<const Settings>(with_live_knobs(*shown_.settings, *wanted.settings)),
            wanted.site};
  merge(edits, change_.edits);
  ++change_.number;
}

void SharedTuning::hold(bool held) {
  change_.held = held;
  ++change_.number;
}

bool SharedTuning::give_up_changes() {
  const bool any = !is_settled();
  change_ = {.number = change_.number};
  return any;
}

void SharedTuning::hear(const Beat& beat, const Seat& seat) {
  if (beat.edits && beat.revision != revision_) {
    Edits edits = *beat.edits;
    // A newer engine may have more knobs.
    std::erase_if(edits.knobs, [](const KnobEdit& edit) { return find_knob(edit.key) == nullptr; });
    engines_ = edited(first_, edits);
    revision_ = beat.revision;
  }
  if (beat.revision == revision_ && seat.changes_done >= change_.number) give_up_changes();
}

}  // namespace voxwatch::remote
