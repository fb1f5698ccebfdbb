// The keys of PixelToVoxelProjector's performance.yaml that change nothing in Voxwatch, each with its reason.
// They are checked like any other, and the user is told of them. Any thread.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/settings/settings_loader.h"
#include "core/settings/text_form.h"

namespace voxwatch {

struct UnusedKey {
  std::string_view key;
  TextForm form;
  std::string_view reason;  // follows "no effect here, as"
};

std::span<const UnusedKey> unused_keys();
// Null for a key that is a knob.
const UnusedKey* find_unused_key(std::string_view key);

// The last for each such key, in the table's order.
std::vector<Assignment> unused_among(std::span<const Assignment> assignments);

// One line for each file and reason.
std::vector<std::string> notes_on_unused(std::span<const Assignment> assignments);

// A program names its listener as it starts. Settings are loaded again and again, so load_settings() passes
// each key of each file on only the first time.
void tell_of_unused_keys_by(std::function<void(const std::string& note)> listener);
void tell_of_unused(std::span<const Assignment> assignments);

}  // namespace voxwatch
