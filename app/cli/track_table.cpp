#include "app/cli/track_table.h"

#include <unistd.h>

#include <format>
#include <system_error>

#include "core/engine/tables.h"
#include "core/files/input_error.h"

namespace voxwatch::cli {

namespace fs = std::filesystem;

std::string utc_stamp(std::chrono::system_clock::time_point time) {
  return std::format("{:%Y%m%dT%H%M%S}Z", std::chrono::floor<std::chrono::seconds>(time));
}

TrackTable::TrackTable(fs::path out, std::optional<int> rotate_s, std::span<const fs::path> inputs)
    : out_(std::move(out)), rotate_s_(rotate_s) {
  if (!rotate_s_) {
    whole_.emplace(out_, inputs);
    return;
  }
  if (out_ == "-" || !out_.has_filename() || fs::is_directory(out_))
    throw InputError({out_}, "with --rotate, --out must be the name of a file, such as tracks.csv");
  if (access(fs::absolute(out_).parent_path().c_str(), W_OK) != 0)
    throw InputError({out_}, "cannot be written: " + std::generic_category().message(errno));
}

void TrackTable::begin() {
  if (whole_) {
    whole_->write(kTracksHeader);
  } else {
    rotate_if_due();
  }
}

void TrackTable::write(const std::string& rows) {
  if (whole_) return whole_->write(rows);
  rotate_if_due();
  try {
    part_->write(rows);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "writing " + name());
  }
}

void TrackTable::commit(bool complete) {
  if (whole_ && complete) whole_->commit();
  if (whole_ && !complete) out_ = whole_->commit_incomplete().value_or(out_);
}

std::string TrackTable::name() const {
  return whole_ ? out_ : part_named("*");
}

fs::path TrackTable::part_named(const std::string& stamp) const {
  return out_.parent_path() / (out_.stem().string() + '-' + stamp + out_.extension().string());
}

void TrackTable::rotate_if_due() {
  const auto now = std::chrono::system_clock::now();
  const std::int64_t period = now.time_since_epoch() / std::chrono::seconds(*rotate_s_);
  if (part_ && period == period_) return;
  period_ = period;
  // A restart may fall in the same second, and a clock may be set back.
  fs::path path = part_named(utc_stamp(now));
  for (int number = 2; fs::exists(path); ++number)
    path = part_named(std::format("{}_{}", utc_stamp(now), number));
  part_.emplace(path, "", std::string(kTracksHeader));
}

}  // namespace voxwatch::cli
