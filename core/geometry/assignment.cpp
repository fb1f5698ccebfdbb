#include "core/geometry/assignment.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

namespace voxwatch {
namespace {

// Shortest augmenting paths with prices on the columns (Jonker and Volgenant), searched over the allowed
// pairs alone. Each row has a private column that stands for leaving it out, so a path always exists.
class Solver {
 public:
  Solver(int rows, int columns, std::span<const Pairing> allowed, double miss_cost)
      : first_(rows + 1, 0), held_(rows, nullptr), columns_(columns + rows) {
    for (const Pairing& pair : allowed) ++first_[pair.row + 1];
    for (int row = 0; row < rows; ++row) ++first_[row + 1];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    pairs_.resize(first_.back());
    std::vector<int> next = first_;
    for (const Pairing& pair : allowed) pairs_[next[pair.row]++] = pair;
    for (int row = 0; row < rows; ++row) pairs_[next[row]] = {row, columns + row, miss_cost};
  }

  void add(int row) {
    reach_from(row, 0);
    int end = nearest();
    while (columns_[end].row != kUnassigned) {
      const Column& column = columns_[end];
      reach_from(column.row, column.distance - (held_[column.row]->cost - column.price));
      end = nearest();
    }
    reprice(columns_[end].distance);
    for (const Pairing* pair = columns_[end].reached_by; pair != nullptr;) {
      columns_[pair->column].row = pair->row;
      const Pairing* given_up = std::exchange(held_[pair->row], pair);
      pair = given_up != nullptr ? columns_[given_up->column].reached_by : nullptr;
    }
  }

  int column_of(int row) const { return held_[row]->column; }

 private:
  static constexpr double kFar = std::numeric_limits<double>::infinity();

  struct Column {
    int row = kUnassigned;
    double price = 0;
    double distance = kFar;
    const Pairing* reached_by = nullptr;
    bool settled = false;
  };

  void reach_from(int row, double base) {
    for (int i = first_[row]; i < first_[row + 1]; ++i) {
      Column& column = columns_[pairs_[i].column];
      const double distance = base + pairs_[i].cost - column.price;
      if (column.settled || distance >= column.distance) continue;
      if (column.distance == kFar) touched_.push_back(pairs_[i].column);
      column.distance = distance;
      column.reached_by = &pairs_[i];
      frontier_.emplace_back(distance, pairs_[i].column);
      std::ranges::push_heap(frontier_, std::greater{});
    }
  }

  int nearest() {
    while (true) {
      std::ranges::pop_heap(frontier_, std::greater{});
      const int index = frontier_.back().second;
      frontier_.pop_back();
      if (!std::exchange(columns_[index].settled, true)) return index;
    }
  }

  void reprice(double path_length) {
    for (const int index : touched_) {
      Column& column = columns_[index];
      if (std::exchange(column.settled, false)) column.price += column.distance - path_length;
      column.distance = kFar;
    }
    touched_.clear();
    frontier_.clear();
  }

  std::vector<Pairing> pairs_;  // grouped by row
  std::vector<int> first_;
  std::vector<const Pairing*> held_;
  std::vector<Column> columns_;
  std::vector<int> touched_;
  std::vector<std::pair<double, int>> frontier_;
};

}  // namespace

std::vector<int> assign(int rows, int columns, std::span<const Pairing> allowed, double miss_cost) {
  Solver solver(rows, columns, allowed, miss_cost);
  for (int row = 0; row < rows; ++row) solver.add(row);
  std::vector<int> result(rows);
  for (int row = 0; row < rows; ++row) {
    result[row] = solver.column_of(row) < columns ? solver.column_of(row) : kUnassigned;
  }
  return result;
}

}  // namespace voxwatch
