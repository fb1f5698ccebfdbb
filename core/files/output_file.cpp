#include "core/files/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <system_error>
#include <utility>

#include "core/files/input_error.h"

namespace voxwatch {

namespace fs = std::filesystem;

namespace {

// Its database with the log, or one of its media files.
bool is_part_of_a_recording(const fs::path& file) {
  constexpr const char* kDatabase = "recording.sqlite";
  const fs::path folder = file.parent_path();
  return file.filename().string().starts_with(kDatabase) ||
         (folder.filename() == "media" && fs::exists(folder.parent_path() / kDatabase));
}

// Renaming over a link would replace the link, not the file that it names, which may not be there yet.
fs::path behind_links(fs::path file) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(file, error); ++links)
    file = file.parent_path() / fs::read_symlink(file, error);
  const fs::path whole = fs::weakly_canonical(fs::absolute(file, error), error);
  return error ? file : whole;
}

// The shell has opened it, perhaps to add to it.
bool names_a_descriptor(const fs::path& file) {
  return file == "/dev/stdout" || file == "/dev/stderr" || file.parent_path() == "/dev/fd" ||
         file.parent_path() == "/proc/self/fd";
}

// What would make the rename fail, once all the work is done. Empty where nothing would.
std::string why_not_replaceable(const fs::path& file) {
  constexpr std::uint64_t kMountRoot = 0x2000;  // STATX_ATTR_MOUNT_ROOT, which the oldest headers lack
  struct statx own{};
  struct stat folder{};
  if (statx(AT_FDCWD, file.c_str(), 0, STATX_UID, &own) != 0 ||
      stat(file.parent_path().c_str(), &folder) != 0)
    return "";
  if ((own.stx_attributes & kMountRoot) != 0) return "it is mounted by itself; mount its folder";
  const uid_t user = geteuid();
  const bool owners_only = (folder.st_mode & S_ISVTX) != 0 && user != 0 && user != folder.st_uid;
  return owners_only && user != own.stx_uid ? "in this folder only its owner may" : "";
}

// A full disk still takes a file that is empty.
bool has_room(std::FILE* draft) {
  return pwrite(fileno(draft), "\n", 1, 0) == 1 && ftruncate(fileno(draft), 0) == 0;
}

InputError unwritable(const Place& place, int error) {
  return {place, "cannot be written: " + std::generic_category().message(error)};
}

}  // namespace

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return !one.empty() && !other.empty() &&
         (fs::equivalent(one, other, ignored) || behind_links(one) == behind_links(other));
}

OutputFile::OutputFile(const fs::path& target, std::span<const fs::path> inputs) : target_(target) {
  const Place place{target};
  const fs::path named = target == "-" ? "/dev/stdout" : target;
  std::error_code error;
  const fs::file_status status = fs::status(named, error);
  if (!fs::status_known(status) && target != "-") throw unwritable(place, error.value());
  const auto is_target = [&](const fs::path& input) { return fs::equivalent(input, named, error); };
  if (fs::exists(status) && std::ranges::any_of(inputs, is_target))
    throw InputError(place, "is an input of this command; choose another name for the output");
  if (fs::is_directory(status) || !target.has_filename())
    throw InputError(place, "the output must be the name of a file, not of a folder");
  if (fs::is_regular_file(status) && is_part_of_a_recording(behind_links(named)))
    throw InputError(place, "is part of a recording; choose another name for the output");
  if (fs::is_other(status) || names_a_descriptor(named)) {
    stream_ = named == "/dev/stdout" ? fdopen(dup(STDOUT_FILENO), "w") : std::fopen(named.c_str(), "ae");
    if (stream_ == nullptr) throw unwritable(place, errno);
    return;
  }
  target_ = behind_links(target);
  if (fs::exists(status) && access(target_.c_str(), W_OK) != 0) throw unwritable(place, errno);
  if (const std::string cause = why_not_replaceable(target_); !cause.empty())
    throw InputError(place, "cannot be replaced: " + cause);
  draft_ = std::format("{}.{}.partial", target_.string(), getpid());
  stream_ = std::fopen(draft_.c_str(), "we");
  if (stream_ == nullptr) throw unwritable(place, errno);
  if (!has_room(stream_)) {
    const int cause = errno;
    static_cast<void>(std::fclose(stream_));
    fs::remove(draft_, error);
    throw std::system_error(cause, std::generic_category(), "writing " + target.string());
  }
  if (fs::exists(status)) fs::permissions(draft_, status.permissions(), error);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) static_cast<void>(std::fclose(stream_));
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) fail();
  if (draft_.empty() && std::fflush(stream_) != 0) fail();
}

void OutputFile::commit() {
  if (std::fflush(stream_) != 0 || (!draft_.empty() && fsync(fileno(stream_)) != 0)) fail();
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
  if (draft_.empty()) return;
  fs::rename(draft_, target_);
  draft_.clear();
}

std::optional<fs::path> OutputFile::commit_incomplete() {
  const fs::path wanted = target_;
  const bool spare_it = !draft_.empty() && fs::exists(wanted) && !fs::is_empty(wanted);
  for (int number = 1; spare_it && fs::exists(fs::symlink_status(target_)); ++number) {
    target_.replace_filename(std::format("{}.incomplete{}{}", wanted.stem().string(),
                                         number > 1 ? std::format("-{}", number) : "",
                                         wanted.extension().string()));
  }
  commit();
  return spare_it ? std::optional(target_) : std::nullopt;
}

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "writing " + target_.string());
}

}  // namespace voxwatch
