#include "ui/theme/slider_scale.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/files/scalars.h"

namespace voxwatch::ui {
namespace {

constexpr int kPositions = 100;

bool is_narrow(const KnobRange& range, bool whole) {
  if (whole) return range.most - range.least <= 16 * range.multiple_of;
  return range.least > 0 ? range.most / range.least <= 20 : range.most <= 100;
}

}  // namespace

SliderScale::SliderScale(const Knob& knob)
    : range_(knob.range),
      whole_(knob.field.kind == KnobKind::kWhole),
      even_(is_narrow(range_, whole_)),
      offset_(range_.least > 0 ? 0 : (whole_ ? 1 : 0.01) - range_.least),
      last_position_(even_ && whole_ ? static_cast<int>(range_.most - range_.least) / range_.multiple_of
                                     : kPositions) {}

double SliderScale::value_at(int position) const {
  if (position <= 0) return range_.least;
  if (position >= last_position_) return range_.most;
  const double along =
      std::lerp(stretched(range_.least), stretched(range_.most), 1.0 * position / last_position_);
  const double exact = even_ ? along : std::exp(along) - offset_;
  double round = parse_real(std::format("{:.2g}", exact)).value_or(exact);
  if (whole_) round = std::round((even_ ? exact : round) / range_.multiple_of) * range_.multiple_of;
  return std::clamp(round, range_.least, range_.most);
}

int SliderScale::position_of(double value) const {
  const double least = stretched(range_.least);
  const double share =
      (stretched(std::clamp(value, range_.least, range_.most)) - least) / (stretched(range_.most) - least);
  return static_cast<int>(std::lround(share * last_position_));
}

double SliderScale::stretched(double value) const {
  return even_ ? value : std::log(value + offset_);
}

}  // namespace voxwatch::ui
