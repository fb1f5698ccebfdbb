#include "core/importing/metadata.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>
#include <set>
#include <tuple>
#include <utility>

#include "core/files/scalars.h"
#include "core/files/text_file.h"
#include "core/files/words.h"
#include "core/files/yaml_tree.h"
#include "core/geometry/rotation.h"
#include "core/site/site_values.h"

namespace voxwatch {
namespace {

using Json = nlohmann::json;

constexpr double kRadiansInDegree = std::numbers::pi / 180;

double number_of(const Json& value, std::string_view key, double least, double most, const Place& place) {
  // A spreadsheet's export has its numbers as text.
  const std::optional<double> number = value.is_string()   ? parse_real(value.get_ref<const std::string&>())
                                       : value.is_number() ? std::optional(value.get<double>())
                                                           : std::nullopt;
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(
      place,
      std::format("{}: expected {}, found {}", key, describe_range("a number", least, most),
                  value.is_primitive() ? in_quotes(value.dump()) : std::string("an ") + value.type_name()));
}

// Other keys are allowed, but most of these have a default, so a slip in one would pass unseen.
void refuse_slips(const Json& entry, const Place& place) {
  static const std::vector<std::string> kKeys{"camera_index", "frame_index", "camera_position", "yaw",
                                              "pitch",        "roll",        "fov_degrees",     "image_file"};
  std::vector<std::string> absent = kKeys;
  std::erase_if(absent, [&](const std::string& key) { return entry.contains(key); });
  for (auto item = entry.begin(); item != entry.end() && !absent.empty(); ++item) {
    if (std::ranges::count(kKeys, item.key()) > 0) continue;
    const std::string meant = nearest_word(item.key().starts_with("fov") ? "fov" : item.key(), absent);
    if (!meant.empty())
      throw InputError(place,
                       std::format("unknown key {}; did you mean '{}'?", in_quotes(item.key()), meant));
  }
}

// Also gives its camera's index.
std::pair<int, MetadataImage> read_entry(const Json& written, int number, const Place& place) {
  Json entry = Json::object();
  for (auto item = written.begin(); item != written.end(); ++item)
    entry[lower_case(trimmed(item.key()))] = item.value();
  refuse_slips(entry, place);
  const auto real = [&](const char* key, double usual, double least, double most) {
    return entry.contains(key) ? number_of(entry[key], key, least, most, place) : usual;
  };
  const auto index = [&](const char* key) {
    const double value = real(key, 0, -1e9, 1e9);
    if (value != std::floor(value))
      throw InputError(place, std::format("{}: {} is not a whole number", key, value));
    return static_cast<int>(value);
  };
  const auto turn = [&](const char* key, Vec3 axis) {
    return rotation_about(axis * (real(key, 0, -1e9, 1e9) * kRadiansInDegree));
  };
  const auto position = entry.find("camera_position");
  if (position == entry.end() || !position->is_array() || position->size() < 3)
    throw InputError(place, "expected a camera_position of [x, y, z]");
  const auto along = [&](int axis) {
    return number_of((*position)[axis], "camera_position", -kFarthestM, kFarthestM, place);
  };
  const auto file = entry.find("image_file");
  if (file == entry.end() || !file->is_string() || file->get_ref<const std::string&>().empty())
    throw InputError(place, "expected the name of an image_file");

  // Its cameras look along -z, with y up.
  const auto [right, up, back] =
      (turn("yaw", {0, 0, 1}) * turn("roll", {0, 1, 0}) * turn("pitch", {1, 0, 0})).transposed().rows;
  const Pose pose{{along(0), along(1), along(2)}, {{right, up * -1, back * -1}}};
  MetadataImage image{number,
                      index("frame_index"),
                      pose,
                      real("fov_degrees", 60, 0.001, 179),
                      file->get<std::string>(),
                      entry.contains("fov_degrees")};
  std::ranges::replace(image.file, '\\', '/');
  return {index("camera_index"), std::move(image)};
}

// Takes each entry as the parser ends it, so that the document is never held whole.
class EntryReader {
 public:
  explicit EntryReader(std::filesystem::path file) : file_(std::move(file)) {}

  // Whether the parser is to keep the value.
  bool take(int depth, Json::parse_event_t event, const Json& value) {
    using Event = Json::parse_event_t;
    constexpr int kMostValues = 10'000;
    if (depth == 0) {
      if (event == Event::array_start || (event == Event::array_end && number_ > 0)) return true;
      throw InputError(Place{file_}, "expected a JSON list with an entry for each image");
    }
    if (depth == 1 && event == Event::object_end) {
      // A missing angle has a stated default, but such an entry would join the wrong camera.
      if (number_ == 1) indexed_ = keys_.contains("camera_index");
      if (indexed_ != keys_.contains("camera_index"))
        fail("some entries have a camera_index, and some have none");
      auto [camera, image] = read_entry(value, number_, place_of_entry(file_, number_));
      images_[camera].push_back(std::move(image));
      return false;
    }
    if (depth == 1) {
      ++number_;
      values_ = 0;
      keys_.clear();
      if (event != Event::object_start) fail("expected an object with a camera_position and an image_file");
    }
    if (std::cmp_greater(depth, kMaxYamlDepth)) fail(std::format("nested more than {} deep", kMaxYamlDepth));
    if (++values_ > kMostValues) fail(std::format("more than {} values", kMostValues));
    if (depth != 2 || event != Event::key) return true;
    const std::string key = lower_case(trimmed(value.get_ref<const std::string&>()));
    if (!keys_.insert(key).second) fail("duplicate key " + in_quotes(key));
    return true;
  }

  std::map<int, std::vector<MetadataImage>>& images() { return images_; }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(place_of_entry(file_, number_), cause);
  }

  std::filesystem::path file_;
  std::map<int, std::vector<MetadataImage>> images_;  // by camera
  int number_ = 0;
  int values_ = 0;
  bool indexed_ = false;
  std::set<std::string> keys_;
};

}  // namespace

Intrinsics MetadataImage::intrinsics(PictureSize size) const {
  const double focal_px = size.width / 2.0 / std::tan(field_of_view_deg / 2 * kRadiansInDegree);
  return {size, {focal_px, focal_px}, {size.width / 2.0, size.height / 2.0}};
}

Place place_of_entry(const std::filesystem::path& file, int entry) {
  return {std::format("{}: entry {}", file.string(), entry)};
}

bool is_metadata(std::string_view text) {
  const auto after_gap = [&](std::size_t at) {
    for (at = text.find_first_not_of(" \t\n", at); at < text.size() && text.substr(at, 2) == "//";)
      at = text.find_first_not_of(" \t\n", text.find('\n', at));
    return at;
  };
  const std::size_t first = after_gap(0);
  if (first == std::string_view::npos || text[first] != '[') return false;
  const std::size_t second = after_gap(first + 1);
  return second != std::string_view::npos && (text[second] == '{' || text[second] == ']');
}

bool is_metadata_file(const std::filesystem::path& file) {
  try {
    std::error_code missing;
    return std::filesystem::is_regular_file(file, missing) &&
           is_metadata(read_text_file(file, kMaxYamlBytes));
  } catch (const InputError&) {
    return false;
  }
}

std::vector<MetadataCamera> parse_metadata(std::string_view text, const std::filesystem::path& file) {
  EntryReader reader(file);
  try {
    const auto take = [&](int depth, Json::parse_event_t event, Json& value) {
      return reader.take(depth, event, value);
    };
    std::ignore = Json::parse(text, take, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(Place{file},
                     std::format("this is not valid JSON: {:.200}", what.substr(what.find("] ") + 2)));
  }
  std::vector<MetadataCamera> cameras;
  for (auto& [index, own] : reader.images()) {
    std::ranges::stable_sort(own, {}, &MetadataImage::frame);
    cameras.push_back({index, std::move(own)});
  }
  return cameras;
}

}  // namespace voxwatch
