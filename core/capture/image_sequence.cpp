#include "core/capture/image_sequence.h"

#include <algorithm>
#include <format>
#include <map>
#include <numeric>
#include <optional>

#include "core/files/input_error.h"
#include "core/files/scalars.h"
#include "core/files/words.h"
#include "core/geometry/quantile.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kTimedByOrder =
    "images are timed by their order, so any after a lost frame are early";

// Empty for a file that is no image.
std::string image_kind(const fs::path& file) {
  std::string extension = lower_case(file.extension().string());
  if (extension == ".jpeg") return ".jpg";
  if (extension == ".tiff") return ".tif";
  for (const std::string_view known : {".png", ".tif", ".jpg", ".pgm", ".ppm", ".bmp"}) {
    if (extension == known) return extension;
  }
  return "";
}

// Each number is led by its length, so that plain comparison of the keys is natural order.
std::string natural_key(const fs::path& file) {
  const std::string stem = lower_case(file.stem().string());
  std::string key;
  for (std::size_t at = 0; at < stem.size();) {
    const std::size_t end = std::min(stem.find_first_not_of(kDigits, at), stem.size());
    if (end == at) {
      key += stem[at++];
      continue;
    }
    const std::size_t start = std::min(stem.find_first_not_of('0', at), end);
    // Digits after a point are a fraction, as in 0.25 and 0.5, only if the whole name is one number.
    const bool fraction = at > 0 && stem[at - 1] == '.' && parse_real(stem);
    key += fraction ? stem.substr(at, end - at)
                    : std::format("{:03}{}", end - start, stem.substr(start, end - start));
    at = end;
  }
  return key;
}

std::vector<fs::path> images_in(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw InputError(Place{folder}, "cannot be read: " + error.message());
  std::vector<std::pair<std::string, fs::path>> keyed;
  for (const fs::directory_entry& entry : entries) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (hidden || !is_image_name(entry) || entry.is_directory(error) || entry.is_other(error)) continue;
    keyed.emplace_back(natural_key(entry), entry);
  }
  std::ranges::sort(keyed);
  std::vector<fs::path> files;
  files.reserve(keyed.size());
  for (auto& [key, file] : keyed) files.push_back(std::move(file));
  return files;
}

// "cam2_0017" gives "cam#_#".
std::string name_pattern(const fs::path& file) {
  std::string pattern;
  for (const char letter : lower_case(file.stem().string())) {
    const bool digit = kDigits.find(letter) != std::string_view::npos;
    if (!digit || !pattern.ends_with('#')) pattern += digit ? '#' : letter;
  }
  return pattern;
}

// With how often it stands there. Of equally common ones, the greatest.
template <class Value>
std::pair<Value, std::size_t> commonest_of(const std::vector<Value>& values) {
  std::map<Value, std::size_t> counts;
  for (const Value& value : values) ++counts[value];
  return *std::ranges::max_element(counts, {},
                                   [](const auto& one) { return std::tie(one.second, one.first); });
}

// Takes out all but the commonest family, if that has such a share of the files.
template <class FamilyOf>
void keep_commonest(std::vector<fs::path>& files, FamilyOf family_of, double least_share,
                    std::vector<fs::path>& strays) {
  std::vector<decltype(family_of(files.front()))> families(files.size());
  std::ranges::transform(files, families.begin(), family_of);
  const auto commonest = commonest_of(families);
  if (static_cast<double>(commonest.second) < least_share * static_cast<double>(files.size())) return;
  std::vector<fs::path> kept;
  for (std::size_t i = 0; i < files.size(); ++i)
    (families[i] == commonest.first ? kept : strays).push_back(std::move(files[i]));
  files = std::move(kept);
}

// A mask, a thumbnail or a "0017 (copy).png" among the frames would shift the time of every frame after it.
void pass_over_strays(ImageSequence& sequence) {
  constexpr double kNearlyAll = 0.75;
  const auto kind = [](const fs::path& file) {
    return std::pair(last_number(file).has_value(), image_kind(file));
  };
  std::vector<fs::path> strays;
  keep_commonest(sequence.files, kind, 0, strays);
  // Names that are times may lack a fraction here and there: 0.5, 1, 1.5.
  if (!std::ranges::all_of(sequence.files,
                           [](const fs::path& file) { return parse_real(file.stem().string()).has_value(); }))
    keep_commonest(sequence.files, name_pattern, kNearlyAll, strays);
  if (strays.empty()) return;
  sequence.doubts.push_back(std::format(
      "{}{} passed over, as not named like the other images", in_quotes(strays.front().filename().string()),
      strays.size() > 1 ? std::format(" and {} more are", strays.size() - 1) : " is"));
}

// From 120059 to 120100, nothing is missing.
bool is_turn_of_a_minute(std::int64_t expected, std::int64_t found) {
  // Any digits after the seconds are alike in both.
  for (; expected % 100 != 60 || found % 100 != 0; expected /= 10, found /= 10) {
    if (expected < 60 || expected % 10 != found % 10) return false;
  }
  return found / 100 == expected / 100 + 1 || (expected % 10'000 == 5960 && found % 10'000 == 0);
}

// Of a name such as 1305031102.033333 or t_0.25.
std::optional<double> last_decimal(const fs::path& file) {
  const std::string stem = file.stem();
  return parse_real(stem.substr(stem.find_last_not_of("0123456789.") + 1));
}

// Names that are times do not rise by one step exactly, so a gap among them can only be told of.
void doubt_gaps_in_time(ImageSequence& sequence) {
  const std::vector<fs::path>& files = sequence.files;
  std::vector<double> steps;
  for (std::size_t i = 1; i < files.size(); ++i) {
    const std::optional<double> before = last_decimal(files[i - 1]), after = last_decimal(files[i]);
    if (!before || !after || *after <= *before) return;
    steps.push_back(*after - *before);
  }
  const auto longest = std::ranges::max_element(steps);
  if (steps.size() < 2 || *longest < 1.75 * median(steps)) return;
  const auto name = [&](std::ptrdiff_t i) {
    return in_quotes(files[longest - steps.begin() + i].filename().string());
  };
  sequence.doubts.push_back(
      std::format("the numbers jump from {} to {}; {}", name(0), name(1), kTimedByOrder));
}

// Where the numbers mostly rise by one step, a missing one keeps its place in time, as a damaged image does.
void find_places(ImageSequence& sequence) {
  const std::vector<fs::path>& files = sequence.files;
  sequence.places.resize(files.size());
  std::iota(sequence.places.begin(), sequence.places.end(), 0);
  if (files.size() < 3) return;
  const auto has_fraction = [](const fs::path& file) {
    return std::fmod(last_decimal(file).value_or(0), 1) != 0;
  };
  const auto whole_part = [](const fs::path& file) { return std::floor(last_decimal(file).value_or(0)); };
  // In cam1.0001 and frame.0001 the point marks no fraction, and the part before it never changes.
  if (std::ranges::any_of(files, has_fraction) && whole_part(files.front()) != whole_part(files.back()))
    return doubt_gaps_in_time(sequence);
  std::vector<std::int64_t> numbers(files.size());
  std::ranges::transform(files, numbers.begin(),
                         [](const fs::path& file) { return last_number(file).value_or(0); });
  std::vector<std::int64_t> steps;
  steps.reserve(files.size());
  for (std::size_t i = 1; i < files.size(); ++i) steps.push_back(numbers[i] - numbers[i - 1]);
  const auto [usual, count] = commonest_of(steps);
  if (usual <= 0 || 2 * count <= steps.size()) return;

  const auto name = [&](std::size_t i) { return in_quotes(files[i].filename().string()); };
  std::vector<std::int64_t> places{0};
  std::size_t first_gap = 0;
  bool countable = true;
  for (std::size_t i = 1; i < files.size(); ++i) {
    std::int64_t step = steps[i - 1];
    if (step > usual && is_turn_of_a_minute(numbers[i - 1] + usual, numbers[i])) step = usual;
    if (step < 0 && usual == 1) {
      sequence.doubts.push_back(std::format(
          "the numbers start again at {}; all images are read as one series, so give each camera a folder "
          "of its own",
          name(i)));
    }
    if (step < 0) return;
    if (step - usual >= usual && first_gap == 0) first_gap = i;
    // A jump that is longer than the whole series is more likely a change of names than a loss.
    countable = countable && step > 0 && step % usual == 0 && step / usual <= std::ssize(files);
    if (countable) places.push_back(places.back() + step / usual);
  }
  if (first_gap == 0) return;
  const std::string jump =
      std::format("the numbers jump from {} to {}", name(first_gap - 1), name(first_gap));
  if (!countable) {
    sequence.doubts.push_back(std::format("{}; {}", jump, kTimedByOrder));
    return;
  }
  const std::int64_t missing = places.back() + 1 - std::ssize(files);
  sequence.doubts.push_back(std::format("{}; {} missing in all, and the others keep their times", jump,
                                        missing == 1 ? "1 image is" : std::format("{} images are", missing)));
  sequence.places = std::move(places);
}

}  // namespace

std::optional<std::int64_t> last_number(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t last = stem.find_last_of(kDigits);
  if (last == std::string::npos) return std::nullopt;
  const std::size_t first = stem.find_last_not_of(kDigits, last) + 1;
  return parse_whole(stem.substr(first, last + 1 - first)).value_or(0);
}

bool is_image_name(const fs::path& file) {
  return !image_kind(file).empty();
}

ImageSequence list_images(const fs::path& folder) {
  ImageSequence sequence{images_in(folder)};
  if (sequence.files.empty())
    throw InputError(Place{folder}, "holds no PNG, TIFF, JPEG, PGM, PPM or BMP image");
  pass_over_strays(sequence);
  find_places(sequence);
  return sequence;
}

}  // namespace voxwatch
