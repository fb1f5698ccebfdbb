#include "core/capture/image_sequence.h"

#include <algorithm>
#include <format>
#include <map>
#include <optional>

#include "core/files/input_error.h"
#include "core/files/scalars.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDigits = "0123456789";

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

std::optional<std::int64_t> last_number(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t last = stem.find_last_of(kDigits);
  if (last == std::string::npos) return std::nullopt;
  const std::size_t first = stem.find_last_not_of(kDigits, last) + 1;
  return parse_whole(stem.substr(first, last + 1 - first)).value_or(0);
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

// A mask or a thumbnail among the frames would shift the time of every frame after it.
void pass_over_strays(ImageSequence& sequence) {
  const auto family = [](const fs::path& file) {
    return std::pair(last_number(file).has_value(), image_kind(file));
  };
  std::map<std::pair<bool, std::string>, std::size_t> counts;
  for (const fs::path& file : sequence.files) ++counts[family(file)];
  const auto fewer = [](const auto& a, const auto& b) {
    return std::tie(a.second, a.first) < std::tie(b.second, b.first);
  };
  const auto commonest = std::ranges::max_element(counts, fewer)->first;
  const auto is_stray = [&](const fs::path& file) { return family(file) != commonest; };
  const auto first = std::ranges::find_if(sequence.files, is_stray);
  if (first == sequence.files.end()) return;
  const std::string example = first->filename();
  const std::size_t count = std::erase_if(sequence.files, is_stray);
  sequence.doubts.push_back(std::format("{}{} passed over, as not named like the other images",
                                        in_quotes(example),
                                        count > 1 ? std::format(" and {} more are", count - 1) : " is"));
}

void note_odd_numbering(ImageSequence& sequence) {
  const std::vector<fs::path>& files = sequence.files;
  std::size_t unit_steps = 0;
  std::size_t first_gap = 0;
  std::size_t first_restart = 0;
  for (std::size_t i = 1; i < files.size(); ++i) {
    const std::int64_t step = last_number(files[i]).value_or(0) - last_number(files[i - 1]).value_or(0);
    if (step == 1) ++unit_steps;
    if (step > 1 && first_gap == 0) first_gap = i;
    if (step < 0 && first_restart == 0) first_restart = i;
  }
  // Numbers that seldom step by one are times, not counts.
  if (2 * unit_steps + 1 < files.size()) return;
  const auto name = [&](std::size_t i) { return in_quotes(files[i].filename().string()); };
  if (first_gap > 0) {
    sequence.doubts.push_back(
        std::format("the numbers jump from {} to {}; images are timed by their order, so any after a lost "
                    "frame are early",
                    name(first_gap - 1), name(first_gap)));
  }
  if (first_restart > 0) {
    sequence.doubts.push_back(
        std::format("the numbers start again at {}; all images are read as one series, so give each camera a "
                    "folder of its own",
                    name(first_restart)));
  }
}

}  // namespace

bool is_image_name(const fs::path& file) {
  return !image_kind(file).empty();
}

ImageSequence list_images(const fs::path& folder) {
  ImageSequence sequence{images_in(folder)};
  if (sequence.files.empty())
    throw InputError(Place{folder}, "holds no PNG, TIFF, JPEG, PGM, PPM or BMP image");
  pass_over_strays(sequence);
  note_odd_numbering(sequence);
  return sequence;
}

}  // namespace voxwatch
