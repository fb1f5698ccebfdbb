// Writes what the user has edited. A file that is replaced is first copied: to NAME.bak or, where it has
// comments, which are not written again, to a NAME.1.bak that no later save replaces. All but site_to_save()
// touch files: keep them off the GUI thread. They fail by throwing.
#pragma once

#include <filesystem>

#include "ui/models/edit_history.h"
#include "ui/models/site_request.h"

namespace voxwatch::ui {

// With settings that give the draft's when it is opened with no flags, or with the same preset.
Site site_to_save(const Draft& draft, const SettingsRequest& command_line);

// Both return the copy's name, which is empty where no file was replaced.
std::filesystem::path save_site(const Site& site, const std::filesystem::path& file);
std::filesystem::path save_preset(const Draft& draft, const std::filesystem::path& file);

// Any file that --config reads.
Preset read_preset_file(const std::filesystem::path& file);

}  // namespace voxwatch::ui
