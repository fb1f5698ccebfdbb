// What `check` learns of a site: it opens each file source, and no live one. Any thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch::cli {

struct TimeSpan {
  double first_s = 0;
  double last_s = 0;
};

struct CameraSurvey {
  SiteCamera camera;
  std::string source_kind;          // video, images, detections, simulation, live, node or none
  std::optional<PictureSize> size;  // as stated, or else the source's
  std::optional<int> bits;
  std::optional<double> fps;     // in source time
  std::optional<TimeSpan> span;  // in site time
  std::optional<Vec2> field_of_view_deg;
};

struct SiteSurvey {
  Site site;
  std::vector<CameraSurvey> cameras;
  std::optional<Box> volume;  // none where it is not stated and a camera is not calibrated
  std::vector<Assignment> changed_settings;
  bool trackable = false;
  std::vector<std::string> warnings;
};

// Throws InputError for all that would stop `track`, save for what is merely missing or not a file.
SiteSurvey survey_site(const Site& site, const SettingsRequest& request);

std::string survey_text(const SiteSurvey& survey);
std::string survey_json(const SiteSurvey& survey);

}  // namespace voxwatch::cli
