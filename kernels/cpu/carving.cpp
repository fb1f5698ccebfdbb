#include <tbb/parallel_for.h>

#include <atomic>

#include "kernels/common/cell_rule.h"
#include "kernels/cpu/kernels.h"

namespace voxwatch::cpu {
namespace {

// A fixed array that many threads append to. It keeps counting once it is full.
template <class Item>
class SharedList {
 public:
  // Left untouched, so that memory is taken only as far as it is used.
  explicit SharedList(std::uint32_t capacity)
      : items_(std::make_unique_for_overwrite<Item[]>(capacity)), capacity_(capacity) {}

  void append(const Item& item) {
    const std::uint32_t index = count_.fetch_add(1, std::memory_order_relaxed);
    if (index < capacity_) items_[index] = item;
  }
  void clear() { count_ = 0; }
  bool overflowed() const { return count_.load(std::memory_order_relaxed) > capacity_; }
  std::span<const Item> items() const { return {items_.get(), count_.load()}; }

 private:
  std::unique_ptr<Item[]> items_;
  std::uint32_t capacity_;
  std::atomic<std::uint32_t> count_ = 0;
};

class CpuCarving final : public CarveKernel {
 public:
  explicit CpuCarving(const CarveCapacity& capacity)
      : words_(capacity.mask_words),
        levels_{SharedList<Cell>(capacity.cells), SharedList<Cell>(capacity.cells)},
        leaves_(capacity.leaves) {}

  bool carve(const CarveJob& job, std::vector<Leaf>& leaves) override {
    for_words(job, [&](std::uint32_t index, MaskWord bits) { words_[index] |= bits; });
    const bool fitted = descend(job);
    for_words(job, [&](std::uint32_t index, MaskWord) { words_[index] = 0; });
    leaves.clear();
    if (fitted) leaves.assign(leaves_.items().begin(), leaves_.items().end());
    return fitted;
  }

 private:
  template <class Visit>
  static void for_words(const CarveJob& job, Visit visit) {
    for (const MaskRun& run : job.runs) {
      job.views[run.view].mask.for_words_of_run(run.y, run.first_x, run.last_x, visit);
    }
  }

  bool descend(const CarveJob& job) {
    leaves_.clear();
    std::span<const Cell> parents = job.seeds;
    for (int pass = 0; !parents.empty(); ++pass) {
      SharedList<Cell>& children = levels_[pass % 2];
      children.clear();
      tbb::parallel_for(tbb::blocked_range<std::size_t>(0, parents.size(), 64), [&](auto range) {
        if (children.overflowed() || leaves_.overflowed()) return;
        for (const Cell& parent : parents.subspan(range.begin(), range.size())) split(job, parent, children);
      });
      if (children.overflowed() || leaves_.overflowed()) return false;
      parents = children.items();
    }
    return true;
  }

  void split(const CarveJob& job, const Cell& parent, SharedList<Cell>& children) {
    for (unsigned child = 0; child < 8; ++child) {
      const JudgedCell judged = judge_child(job.rule, job.views.data(), static_cast<int>(job.views.size()),
                                            words_.data(), parent, child);
      if (judged.verdict == Verdict::kSplit) children.append(judged.cell);
      if (judged.verdict == Verdict::kLeaf) leaves_.append(judged.leaf());
    }
  }

  std::vector<MaskWord> words_;
  std::array<SharedList<Cell>, 2> levels_;
  SharedList<Leaf> leaves_;
};

}  // namespace

std::unique_ptr<CarveKernel> make_carve_kernel(const CarveCapacity& capacity) {
  return std::make_unique<CpuCarving>(capacity);
}

}  // namespace voxwatch::cpu
