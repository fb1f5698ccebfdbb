#include "app/cli/corrected_site.h"

#include <utility>

#include "core/files/words.h"
#include "core/site/site_file.h"

namespace voxwatch::cli {

CorrectedSite::CorrectedSite(Site site, std::filesystem::path file,
                             std::span<const std::filesystem::path> inputs)
    : site_(std::move(site)), path_(std::move(file)), corrections_(site_.cameras.size()) {
  if (!path_.empty()) file_.emplace(path_, inputs);
}

void CorrectedSite::add(const Event& event) {
  if (event.alert && event.alert->rule == AlertRule::kCameraMoved && event.alert->camera)
    corrections_[*event.alert->camera] = event.alert->correction;
}

std::optional<std::string> CorrectedSite::finish() {
  std::string names;
  for (std::size_t i = 0; i < corrections_.size(); ++i) {
    const std::optional<CameraCorrection>& correction = corrections_[i];
    if (!correction) continue;
    site_.cameras[i].camera_from_world = correction->camera_from_world;
    site_.cameras[i].clock.offset_s = correction->clock_offset_s;
    names += (names.empty() ? "" : ", ") + in_quotes(site_.cameras[i].name);
  }
  if (!file_) {
    if (names.empty()) return std::nullopt;
    return "To get a site in which " + names + " is corrected, add --corrected-site FILE.";
  }
  if (names.empty()) return "No camera needs a correction, so " + path_.string() + " was not written.";
  file_->write(site_text(site_, path_));
  file_->commit();
  return "Wrote " + path_.string() + ", in which " + names +
         " is corrected. Use it only on footage that begins after the camera moved.";
}

}  // namespace voxwatch::cli
