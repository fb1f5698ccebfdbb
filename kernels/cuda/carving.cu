// Every level is queued at once and reads its size from the device, so a carve waits for the GPU only once.
// The job comes through mapped memory: a copy would queue behind the frames' uploads.
#include <algorithm>

#include "kernels/common/cell_rule.h"
#include "kernels/cuda/handles.cuh"
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/leaf_pool.cuh"

namespace voxwatch::cuda {
namespace {

// Counts run on past their capacity, which is how overflow is known.
struct Counts {
  std::array<unsigned, kMaxCellLevel + 1> cells;  // to be split in each pass
  unsigned leaves;
};

struct Arrays {
  CarveCapacity capacity;
  CarveView* views;
  MaskWord* words;
  Counts* counts;
  Leaf* leaves;  // on the host, for tracking
  Leaf* kept;    // on the device, for drawing; may be null
};

__device__ unsigned first_item() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned item_stride() {
  return gridDim.x * blockDim.x;
}

__global__ void begin_job(Arrays arrays, const CarveView* views, unsigned view_count, unsigned seed_count) {
  static_assert(sizeof(CarveView) % sizeof(unsigned) == 0);
  for (unsigned i = first_item(); i < view_count * sizeof(CarveView) / sizeof(unsigned); i += item_stride()) {
    reinterpret_cast<unsigned*>(arrays.views)[i] = reinterpret_cast<const unsigned*>(views)[i];
  }
  if (first_item() == 0) *arrays.counts = {{seed_count}, 0};
}

__global__ void paint_runs(Arrays arrays, const MaskRun* runs, unsigned count) {
  for (unsigned i = first_item(); i < count; i += item_stride()) {
    const MaskRun run = runs[i];
    arrays.views[run.view].mask.for_words_of_run(
        run.y, run.first_x, run.last_x,
        [&](std::uint32_t index, MaskWord bits) { atomicOr(arrays.words + index, bits); });
  }
}

// A thread for each child.
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    split_cells(Arrays arrays, CarveRule rule, int view_count, int pass, const Cell* parents,
                Cell* children) {
  const unsigned count = arrays.counts->cells[pass];
  if (count > arrays.capacity.cells) return;
  for (unsigned i = first_item(); i < count * 8; i += item_stride()) {
    const JudgedCell judged =
        judge_child(rule, arrays.views, view_count, arrays.words, parents[i / 8], i % 8);
    if (judged.verdict == Verdict::kSplit) {
      const unsigned index = atomicAdd(&arrays.counts->cells[pass + 1], 1);
      if (index < arrays.capacity.cells) children[index] = judged.cell;
    } else if (judged.verdict == Verdict::kLeaf) {
      const unsigned index = atomicAdd(&arrays.counts->leaves, 1);
      if (index >= arrays.capacity.leaves) continue;
      arrays.leaves[index] = judged.leaf();
      if (arrays.kept != nullptr) arrays.kept[index] = judged.leaf();
    }
  }
}

class CudaCarving final : public CarveKernel {
 public:
  CudaCarving(const LaunchOptions& options, const CarveCapacity& capacity)
      : options_(options),
        capacity_(capacity),
        host_views_(pinned_array<CarveView>(capacity.views)),
        host_seeds_(pinned_array<Cell>(capacity.cells)),
        host_leaves_(pinned_array<Leaf>(capacity.leaves)),
        views_(device_array<CarveView>(capacity.views)),
        words_(device_array<MaskWord>(capacity.mask_words)),
        levels_{device_array<Cell>(capacity.cells), device_array<Cell>(capacity.cells)},
        pool_(capacity.leaves) {
    int processors = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, options.device),
          "reading the device");
    blocks_ = processors * options.blocks_per_sm;
  }

  bool carve(const CarveJob& job, std::vector<Leaf>& leaves) override {
    select_device(options_.device);
    kept_.reset();
    auto block = job.keep_on_device ? pool_.take() : nullptr;
    const Arrays arrays{capacity_,     views_.get(),       words_.get(),
                        counts_.get(), host_leaves_.get(), block ? block->memory.get() : nullptr};
    load(job, arrays);
    for (int pass = 0; pass < kMaxCellLevel; ++pass) {
      const Cell* parents = pass == 0 ? host_seeds_.get() : levels_[(pass + 1) % 2].get();
      split_cells<<<blocks_, options_.threads_per_block, 0, stream_.get()>>>(
          arrays, job.rule, static_cast<int>(job.views.size()), pass, parents, levels_[pass % 2].get());
    }
    check(cudaMemcpyAsync(host_counts_.get(), counts_.get(), sizeof(Counts), cudaMemcpyDeviceToHost,
                          stream_.get()),
          "counting voxels");
    stream_.wait("carving");

    const Counts& counts = *host_counts_;
    const bool fitted =
        counts.leaves <= capacity_.leaves && std::ranges::max(counts.cells) <= capacity_.cells;
    leaves.assign(host_leaves_.get(), host_leaves_.get() + (fitted ? counts.leaves : 0));
    if (block && !leaves.empty()) {
      block->contents = {block->memory.get(), counts.leaves, job.rule};
      kept_ = {block, &block->contents};
    }
    return fitted;
  }

  std::shared_ptr<const DeviceLeaves> device_leaves() const override { return kept_; }

 private:
  static constexpr std::size_t kRunsAtOnce = 1 << 18;

  void load(const CarveJob& job, const Arrays& arrays) {
    const int threads = options_.threads_per_block;
    std::ranges::copy(job.views, host_views_.get());
    std::ranges::copy(job.seeds, host_seeds_.get());
    check(cudaMemsetAsync(words_.get(), 0, capacity_.mask_words * sizeof(MaskWord), stream_.get()),
          "clearing masks");
    begin_job<<<blocks_, threads, 0, stream_.get()>>>(arrays, host_views_.get(), job.views.size(),
                                                      job.seeds.size());
    for (std::size_t first = 0; first < job.runs.size(); first += kRunsAtOnce) {
      if (first > 0) stream_.wait("painting masks");
      const auto runs = job.runs.subspan(first, std::min(kRunsAtOnce, job.runs.size() - first));
      std::ranges::copy(runs, host_runs_.get());
      paint_runs<<<blocks_, threads, 0, stream_.get()>>>(arrays, host_runs_.get(), runs.size());
    }
  }

  LaunchOptions options_;
  CarveCapacity capacity_;
  int blocks_ = 0;
  Stream stream_{Stream::Priority::kUrgent};
  PinnedArray<CarveView> host_views_;
  PinnedArray<MaskRun> host_runs_ = pinned_array<MaskRun>(kRunsAtOnce);
  PinnedArray<Cell> host_seeds_;
  PinnedArray<Leaf> host_leaves_;
  PinnedArray<Counts> host_counts_ = pinned_array<Counts>(1);
  DeviceArray<CarveView> views_;
  DeviceArray<MaskWord> words_;
  DeviceArray<Counts> counts_ = device_array<Counts>(1);
  std::array<DeviceArray<Cell>, 2> levels_;
  LeafPool pool_;
  std::shared_ptr<const DeviceLeaves> kept_;
};

}  // namespace

std::unique_ptr<CarveKernel> make_carve_kernel(const LaunchOptions& options, const CarveCapacity& capacity) {
  select_device(options.device);
  return std::make_unique<CudaCarving>(options, capacity);
}

}  // namespace voxwatch::cuda
