// How one tuning differs from another: knobs, masks, corrections and zones. Each part holds its new value, so
// applying it twice does no harm. Pure functions, for any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/engine.h"

namespace voxwatch::remote {

struct KnobEdit {
  std::string key, value;
};

struct CameraEdit {
  std::uint16_t camera = 0;
  std::optional<std::vector<Polygon>> masks;
  std::optional<CameraCorrection> correction;
};

struct Edits {
  std::vector<KnobEdit> knobs;
  std::vector<CameraEdit> cameras;
  std::optional<std::vector<Zone>> zones;

  bool empty() const { return knobs.empty() && cameras.empty() && !zones; }
};

// Of the knobs, only those that a console may change. Both have the same cameras.
Edits edits_between(const Tuning& before, const Tuning& after);

// Where both touch one thing, the later wins.
void merge(const Edits& later, Edits& earlier);

// What they leave alone keeps its pointer. Throws InputError for whatever a site file could not hold, and for
// a knob that a console may not change.
Tuning edited(Tuning tuning, const Edits& edits);

}  // namespace voxwatch::remote
