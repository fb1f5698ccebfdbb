// Dates and times as ISO 8601 and its near kin write them, whatever the locale and the time zone. Any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace voxwatch {

struct UtcTime {
  std::int64_t seconds = 0;  // since 1970
  std::string fraction;      // the digits after the decimal mark, as they were written

  double seconds_after(std::int64_t earlier_s) const;
  // "2026-05-01T04:30:00.2Z"
  std::string text() const;
};

// The year must come first, since 01/05 is a different day in different lands. With no offset it is UTC.
std::optional<UtcTime> parse_utc(std::string_view text);

// To the millisecond: "2026-05-01T04:30:00.200Z".
std::string utc_text(std::chrono::sys_time<std::chrono::milliseconds> time);
std::string utc_text(std::chrono::system_clock::time_point time);

}  // namespace voxwatch
