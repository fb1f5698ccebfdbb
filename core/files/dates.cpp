#include "core/files/dates.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "core/files/scalars.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

// strptime() would take digits of any count, and spaces anywhere.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  bool at_digit() const { return digit_count() > 0; }
  std::string_view digits(std::size_t most) {
    const std::string_view found = rest_.substr(0, std::min(most, digit_count()));
    rest_.remove_prefix(found.size());
    sound_ = sound_ && !found.empty();
    return found;
  }
  int number(std::size_t count, int least, int most) {
    const std::string_view found = digits(count);
    const auto value = static_cast<int>(parse_whole(found).value_or(-1));
    sound_ = sound_ && found.size() == count && value >= least && value <= most;
    return value;
  }
  bool ended_well() const { return sound_ && rest_.empty(); }

 private:
  std::size_t digit_count() const { return std::min(rest_.find_first_not_of("0123456789"), rest_.size()); }

  std::string_view rest_;
  bool sound_ = true;
};

int read_offset_s(Cursor& in) {
  in.take(" ");
  if (in.take("z")) return 0;
  if (!in.take("utc")) in.take("gmt");
  const bool west = in.take("-") || in.take("\u2212");
  if (!west && !in.take("+")) return 0;
  int minutes = 60 * in.number(2, 0, 23);
  if (in.take(":") || in.at_digit()) minutes += in.number(2, 0, 59);
  return (west ? -60 : 60) * minutes;
}

}  // namespace

double UtcTime::seconds_after(std::int64_t earlier_s) const {
  return static_cast<double>(seconds - earlier_s) + parse_real("0." + fraction).value_or(0);
}

std::string UtcTime::text() const {
  const auto whole = static_cast<std::time_t>(seconds);
  std::tm utc{};
  std::array<char, 32> letters{};
  std::strftime(letters.data(), letters.size(), "%Y-%m-%dT%H:%M:%S", gmtime_r(&whole, &utc));
  return letters.data() + (fraction.empty() ? "" : "." + fraction) + "Z";
}

std::optional<UtcTime> parse_utc(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  Cursor in(lower);
  std::tm time{};
  time.tm_year = in.number(4, 1900, 9000) - 1900;
  const std::string_view gap = in.take("-") ? "-" : in.take("/") ? "/" : "";
  time.tm_mon = in.number(2, 1, 12) - 1;
  if (!in.take(gap)) return std::nullopt;
  const int day = time.tm_mday = in.number(2, 1, 31);
  if (!in.take("t") && !in.take(" ")) return std::nullopt;
  time.tm_hour = in.number(2, 0, 23);
  in.take(":");
  time.tm_min = in.number(2, 0, 59);
  UtcTime utc;
  if (in.take(":") || in.at_digit()) {
    utc.seconds = in.number(2, 0, 60);
    if (in.take(".") || in.take(",")) utc.fraction = in.digits(18);
  }
  utc.seconds += timegm(&time) - read_offset_s(in);
  // timegm() turns 30 February into March.
  return in.ended_well() && time.tm_mday == day ? std::optional(utc) : std::nullopt;
}

std::string utc_text(std::chrono::sys_time<std::chrono::milliseconds> time) {
  return std::format("{:%FT%T}Z", time);
}

std::string utc_text(std::chrono::system_clock::time_point time) {
  return utc_text(std::chrono::floor<std::chrono::milliseconds>(time));
}

}  // namespace voxwatch
