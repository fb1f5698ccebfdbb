#include "core/remote/edits.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"
#include "core/remote/disclosure.h"
#include "core/settings/knobs.h"
#include "core/settings/settings_text.h"
#include "core/site/site_file.h"

namespace voxwatch::remote {
namespace {

Settings with_knobs(Settings settings, const std::vector<KnobEdit>& edits) {
  for (const auto& [key, value] : edits) {
    const Knob* knob = find_knob(key);
    if (knob == nullptr || !console_may_change(*knob))
      throw InputError(in_quotes(key) + " cannot be changed from a console");
    knob->set(settings, value, {});
  }
  load_settings({}, assignments_of(disclosed(settings)));  // some knobs must agree with one another
  return settings;
}

bool nearly_equal(const Mat3& one, const Mat3& other) {
  return std::ranges::equal(one.rows, other.rows, [](Vec3 a, Vec3 b) { return norm(a - b) < 1e-3; });
}

// The site file's reader holds the rules, and a recording must be able to store each revision.
void require_storable(const Site& part) {
  const Site read = parse_site(site_text(part, {}), {});
  for (std::size_t i = 0; i < part.cameras.size(); ++i) {
    if (!nearly_equal(read.cameras[i].camera_from_world.value(), part.cameras[i].camera_from_world.value()))
      throw InputError(std::format("camera {} was given no rotation", in_quotes(part.cameras[i].name)));
  }
}

Site with_outlines(Site site, const Edits& edits) {
  Site part;
  for (const CameraEdit& edit : edits.cameras) {
    if (edit.camera >= site.cameras.size() || part.cameras.size() == site.cameras.size())
      throw InputError(std::format("the site has only {} cameras", site.cameras.size()));
    SiteCamera& camera = site.cameras[edit.camera];
    if (edit.masks) camera.masks = *edit.masks;
    if (edit.correction) {
      camera.camera_from_world = edit.correction->camera_from_world;
      camera.clock.offset_s = edit.correction->clock_offset_s;
    }
    SiteCamera& stand_in = part.cameras.emplace_back();
    stand_in.name = camera.name;
    stand_in.camera_from_world = camera.camera_from_world;
    stand_in.clock = camera.clock;
    stand_in.masks = camera.masks;
  }
  if (edits.zones) part.zones = site.zones = *edits.zones;
  require_storable(part);
  ++site.revision;
  return site;
}

}  // namespace

Edits edits_between(const Tuning& before, const Tuning& after) {
  Edits edits;
  for (const Knob& knob : knobs()) {
    if (console_may_change(knob) && knob.differs(*before.settings, *after.settings))
      edits.knobs.push_back({std::string(knob.key), knob.get(*after.settings)});
  }
  for (std::size_t i = 0; i < after.site->cameras.size(); ++i) {
    const SiteCamera& was = before.site->cameras[i];
    const SiteCamera& is = after.site->cameras[i];
    CameraEdit edit{.camera = static_cast<std::uint16_t>(i)};
    if (is.masks != was.masks) edit.masks = is.masks;
    if (is.camera_from_world != was.camera_from_world || is.clock.offset_s != was.clock.offset_s)
      edit.correction = CameraCorrection{is.camera_from_world.value(), is.clock.offset_s};
    if (edit.masks || edit.correction) edits.cameras.push_back(std::move(edit));
  }
  if (after.site->zones != before.site->zones) edits.zones = after.site->zones;
  return edits;
}

void merge(const Edits& later, Edits& earlier) {
  for (const KnobEdit& edit : later.knobs) {
    std::erase_if(earlier.knobs, [&](const KnobEdit& old) { return old.key == edit.key; });
    earlier.knobs.push_back(edit);
  }
  for (const CameraEdit& edit : later.cameras) {
    const auto old = std::ranges::find(earlier.cameras, edit.camera, &CameraEdit::camera);
    if (old == earlier.cameras.end()) {
      earlier.cameras.push_back(edit);
      continue;
    }
    if (edit.masks) old->masks = edit.masks;
    if (edit.correction) old->correction = edit.correction;
  }
  if (later.zones) earlier.zones = later.zones;
}

Tuning edited(Tuning tuning, const Edits& edits) {
  if (!edits.knobs.empty())
    tuning.settings = std::make_shared<const Settings>(with_knobs(*tuning.settings, edits.knobs));
  if (!edits.cameras.empty() || edits.zones)
    tuning.site = std::make_shared<const Site>(with_outlines(*tuning.site, edits));
  return tuning;
}

}  // namespace voxwatch::remote
