// Order statistics. Any thread.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace voxwatch {

// Counted from 0, the smallest first. 0 where there are no values.
inline double value_of_rank(std::vector<double> values, double rank) {
  if (values.empty()) return 0;
  const auto at = values.begin() + std::clamp<std::ptrdiff_t>(std::lround(rank), 0, std::ssize(values) - 1);
  std::ranges::nth_element(values, at);
  return *at;
}

// Between two values it takes the lower, so that one wild value among a few is passed over.
inline double quantile(std::vector<double> values, double share) {
  const double rank = std::floor(share * static_cast<double>(std::ssize(values) - 1));
  return value_of_rank(std::move(values), rank);
}

inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

// The least value that this share of them do not exceed. It errs high, as a figure of latency should, and
// is not a number where there are no values.
inline double percentile(std::vector<double> values, double share) {
  if (values.empty()) return NAN;
  const double rank = std::ceil(share * static_cast<double>(values.size())) - 1;
  return value_of_rank(std::move(values), rank);
}

}  // namespace voxwatch
