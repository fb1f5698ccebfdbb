#include "ui/models/saving.h"

#include <QScopeGuard>
#include <algorithm>
#include <format>
#include <fstream>
#include <iterator>

#include "core/files/output_file.h"
#include "core/importing/metadata.h"
#include "core/settings/knobs.h"
#include "core/settings/settings_text.h"
#include "core/settings/unused_keys.h"
#include "core/site/site_file.h"

namespace voxwatch::ui {
namespace {

namespace fs = std::filesystem;

// A saved name such as "Gate #1" stands in double quotes. In doubt it says yes, which costs only a copy.
bool has_comment(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    const std::size_t mark = line.rfind('#');
    if (mark == std::string::npos) continue;
    if (std::count(line.begin(), line.begin() + static_cast<std::ptrdiff_t>(line.find('#')), '"') % 2 == 0 ||
        line.find('"', mark) == std::string::npos) {
      return true;
    }
  }
  return false;
}

fs::path back_up(const fs::path& file) {
  if (!fs::is_regular_file(file)) return {};
  const auto numbered = [&](int number) { return fs::path(std::format("{}.{}.bak", file.string(), number)); };
  fs::path copy = file.string() + ".bak";
  if (has_comment(file)) {
    int number = 1;
    while (fs::exists(numbered(number))) ++number;
    copy = numbered(number);
  }
  fs::remove(copy);
  fs::copy_file(file, copy);
  return copy;
}

// A site that could not be opened again must not replace one that can.
void require_readable_once_written(const Site& site, const fs::path& file) {
  const fs::path trial = file.string() + ".voxwatch-trial";
  const auto remove_trial = qScopeGuard([&] {
    std::error_code ignored;
    fs::remove(trial, ignored);
  });
  write_site(site, trial);
  read_site(trial);
}

}  // namespace

Site site_to_save(const Draft& draft, const SettingsRequest& command_line) {
  Site site = *draft.site;
  const Preset started_with = built_in_preset(command_line.preset);
  std::vector<Assignment> written = unused_among(site.settings);
  for (const Knob& knob : knobs()) {
    const auto own = std::ranges::find(site.settings, knob.key, &Assignment::key);
    const bool named = own != site.settings.end();
    // --backend speaks of this machine, on this day.
    if (knob.key == "system.backend" && knob.get(draft.settings) == command_line.backend) {
      if (named) written.push_back(*own);
    } else if (named || differs(knob, draft.settings, {}) ||
               differs(knob, draft.settings, started_with.values)) {
      written.push_back({std::string(knob.key), knob.get(draft.settings)});
    }
  }
  site.settings = std::move(written);
  return site;
}

fs::path save_site(const Site& site, const fs::path& file) {
  if (is_metadata_file(file))
    throw InputError({file}, "this is PixelToVoxelProjector's metadata; choose another name");
  for (const SiteCamera& camera : site.cameras) {
    std::error_code missing;
    if (fs::equivalent(camera.source, file, missing)) {
      throw InputError({file}, "the cameras' pictures come from this file; choose another name");
    }
  }
  {
    const OutputFile writable(file);
  }  // fails in the file's own name, and before any copy is made
  require_readable_once_written(site, file);
  fs::path copy = back_up(file);
  write_site(site, file);
  return copy;
}

fs::path save_preset(const Draft& draft, const fs::path& file) {
  OutputFile output(file, {&draft.site->file, 1});
  output.write(settings_yaml(assignments_over(draft.preset, draft.settings)));
  fs::path copy = back_up(file);
  output.commit();
  return copy;
}

Preset read_preset_file(const fs::path& file) {
  return {file.filename(), load_settings({.config_files = {file}})};
}

}  // namespace voxwatch::ui
