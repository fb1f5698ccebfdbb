#include "core/importing/findings.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"

namespace voxwatch::importing {

void Findings::note(const Place& place, const std::string& text) {
  const std::string whole = place.origin.empty() ? text : place.text() + ": " + text;
  if (std::ranges::count(imported_.notes, whole) == 0) imported_.notes.push_back(whole);
}

void Findings::name_format(const std::string& format) {
  if (std::ranges::count(imported_.formats, format) == 0) imported_.formats.push_back(format);
}

double Findings::unknown_unit_m(const Place& place) {
  if (!options_.metres_in_unit && lacks_unit_.empty()) lacks_unit_ = place.origin;
  return known_unit_m();
}

PictureSize Findings::size_of_coming_camera(const Place& place, std::size_t after_next) {
  const std::vector<PictureSize>& sizes = options_.sizes;
  if (!sizes.empty()) return sizes[std::min(imported_.site.cameras.size() + after_next, sizes.size() - 1)];
  if (lacks_size_.empty()) lacks_size_ = place.origin;
  return {1, 1};
}

bool Findings::four_terms_are_fisheye(const Place& place) {
  if (!options_.fisheye && lacks_lens_.empty()) lacks_lens_ = place.origin;
  return options_.fisheye.value_or(false);
}

void Findings::add(SiteCamera camera) {
  std::vector<SiteCamera>& cameras = imported_.site.cameras;
  if (cameras.size() == kMaxCameras)
    throw InputError(camera.place, std::format("a site holds {} cameras at most", kMaxCameras));
  if (!camera.size) camera.size = size_of_coming_camera(camera.place);
  if (!options_.sizes.empty() && camera.size != size_of_coming_camera(camera.place)) {
    note(camera.place, std::format("camera {} was calibrated at {} x {}, so --size does not apply to it",
                                   in_quotes(camera.name), camera.size->width, camera.size->height));
  }
  const std::string own(trimmed(camera.name));
  camera.name = own.empty() ? std::format("cam{}", cameras.size() + 1) : own;
  const std::string stem = camera.name;
  for (int n = 2; std::ranges::count(cameras, camera.name, &SiteCamera::name) > 0; ++n)
    camera.name = std::format("{}-{}", stem, n);
  if (camera.name != stem)
    note(camera.place,
         std::format("the name {} is taken, so this camera is {}", in_quotes(stem), in_quotes(camera.name)));
  cameras.push_back(std::move(camera));
}

void Findings::add_named(SiteCamera camera) {
  for (const SiteCamera& earlier : imported_.site.cameras) {
    if (earlier.place.origin != camera.place.origin || earlier.name != trimmed(camera.name)) continue;
    throw InputError(camera.place,
                     std::format("the camera on line {} is also named {}; each needs a name of its own",
                                 earlier.place.line, in_quotes(earlier.name)));
  }
  add(std::move(camera));
}

void Findings::require_options() const {
  std::string text;
  const auto ask = [&](const std::string& file, std::string_view question) {
    if (!file.empty()) text += std::format("{}{}: {}", text.empty() ? "" : "\n", file, question);
  };
  ask(lacks_size_, "it does not tell the size of the pictures; give --size WIDTHxHEIGHT");
  ask(lacks_unit_,
      "it does not tell its unit of length; give --units m, cm, mm, in or ft, or the unit's length in "
      "metres");
  ask(lacks_lens_,
      "four coefficients may be k1, k2, p1, p2 or a fisheye's k1 to k4; give --lens pinhole or --lens "
      "fisheye");
  if (text.empty()) return;
  MissingOptions error(text);
  error.size = !lacks_size_.empty();
  error.units = !lacks_unit_.empty();
  error.lens = !lacks_lens_.empty();
  throw MissingOptions(error);
}

ImportedSite Findings::finish() {
  require_options();
  const std::size_t count = imported_.site.cameras.size();
  if (options_.sizes.size() > 1 && options_.sizes.size() != count) {
    throw InputError(std::format("--size is given {} times for {} cameras; give it once, or once for each",
                                 options_.sizes.size(), count));
  }
  return std::move(imported_);
}

}  // namespace voxwatch::importing
