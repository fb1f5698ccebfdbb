#include "core/site/source_address.h"

#include <algorithm>

#include "core/files/spelling.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

bool is_url(const std::string& source) {
  const std::size_t end = lower_case(source).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+");
  return end != std::string::npos && end > 1 && source.substr(end).starts_with("://");
}

bool is_path(const std::string& source) {
  // After a comma come changes to the scenario, which may hold dots.
  const bool built_in = source.starts_with("scenario:") && source.find_first_of("./") >= source.find(',');
  return !source.empty() && !built_in && !is_live_source(source);
}

}  // namespace

bool is_live_source(const std::string& source) {
  return is_url(source) || source.starts_with("/dev/video") || source.starts_with("/dev/v4l/");
}

bool is_table_name(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

std::string shown_source(const std::string& source) {
  if (!is_url(source)) return source;
  std::string shown = source;
  const std::size_t start = shown.find("://") + 3;
  if (const std::size_t at = shown.rfind('@'); at != std::string::npos) {
    // An @ in a query's value may have a password on both sides.
    const bool in_value = shown.find('=', shown.find_first_of("/?", start)) < at;
    shown.replace(start, in_value ? std::string::npos : at - start, "***");
  }
  if (const std::size_t query = shown.find('?'); query != std::string::npos) shown.replace(query, -1, "?***");
  // Some cameras take the password in the path, as in /user=admin_password=secret_channel=1.
  const std::string lower = lower_case(shown);
  const std::size_t path = lower.find('/', start);
  const std::size_t word = std::min(lower.find("pass", path), lower.find("pwd", path));
  if (const std::size_t sign = lower.find('=', word); sign != std::string::npos)
    shown.replace(sign, -1, "=***");
  return shown;
}

std::string resolved_source(const std::string& written, const fs::path& site_file) {
  if (!is_path(written)) return written;
  const fs::path path = site_file.parent_path() / written;
  std::error_code ignored;
  if (fs::exists(path, ignored)) return path;
  // A site that was saved on Windows parts its folders by backslashes.
  std::string slashed = written;
  std::ranges::replace(slashed, '\\', '/');
  return PathSpeller().as_on_disk(site_file.parent_path() / slashed);
}

std::string written_source(const std::string& resolved, const fs::path& site_file) {
  if (!is_path(resolved)) return resolved;
  // A source that is a link stays one; only the folders on the way are followed.
  const fs::path source = fs::absolute(resolved);
  return (fs::proximate(source.parent_path(), fs::absolute(site_file).parent_path()) / source.filename())
      .lexically_normal();
}

}  // namespace voxwatch
