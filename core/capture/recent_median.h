// The median of the last few values: what is steady about them. One thread at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace voxwatch {

class RecentMedian {
 public:
  void add(double value) { values_[added_++ % values_.size()] = value; }

  double value_or(double none) const {
    if (added_ == 0) return none;
    auto sorted = values_;
    const auto count = static_cast<std::ptrdiff_t>(std::min(added_, values_.size()));
    std::nth_element(sorted.begin(), sorted.begin() + count / 2, sorted.begin() + count);
    return sorted[count / 2];
  }

 private:
  std::array<double, 15> values_{};
  std::size_t added_ = 0;
};

}  // namespace voxwatch
