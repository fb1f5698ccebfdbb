// Every level is queued at once and reads its size from the device, so a carve waits for the GPU only once.
// The job comes through mapped memory: a copy would queue behind the frames' uploads.
#include <algorithm>
#include <optional>

#include "kernels/common/cell_rule.h"
#include "kernels/cuda/handles.cuh"
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/leaf_pool.cuh"
#include "kernels/cuda/occupancy.h"

namespace voxwatch::cuda {
namespace {

// Counts run on past their capacity, which is how overflow is known.
struct Counts {
  std::array<unsigned, kMaxCellLevel + 1> cells;  // to be split in each pass
  unsigned leaves;
};

// What differs from job to job. It lies in memory, as a graph's kernels keep their arguments.
struct Order {
  CarveRule rule;
  int view_count;
  Leaf* kept;  // on the device, for drawing; may be null
};

struct Arrays {
  CarveCapacity capacity;
  CarveView* views;
  MaskWord* words;
  Counts* counts;
  Leaf* leaves;  // on the host, for tracking
  Order* order;
};

__device__ unsigned first_item() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned item_stride() {
  return gridDim.x * blockDim.x;
}

__global__ void begin_job(Arrays arrays, Order order, const CarveView* views, unsigned seed_count) {
  static_assert(sizeof(CarveView) % sizeof(unsigned) == 0);
  for (unsigned i = first_item(); i < order.view_count * sizeof(CarveView) / sizeof(unsigned);
       i += item_stride()) {
    reinterpret_cast<unsigned*>(arrays.views)[i] = reinterpret_cast<const unsigned*>(views)[i];
  }
  if (first_item() != 0) return;
  *arrays.counts = {{seed_count}, 0};
  *arrays.order = order;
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
    split_cells(Arrays arrays, int pass, const Cell* parents, Cell* children) {
  const unsigned count = arrays.counts->cells[pass];
  if (count > arrays.capacity.cells || first_item() >= count * 8) return;
  const auto [rule, view_count, kept] = *arrays.order;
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
      if (kept != nullptr) kept[index] = judged.leaf();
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
    if (options.use_graphs) all_levels_.emplace(stream_, [this] { queue_levels(); });
  }

  bool carve(const CarveJob& job, std::vector<Leaf>& leaves) override {
    select_device(options_.device);
    kept_.reset();
    auto block = job.keep_on_device ? pool_.take() : nullptr;
    load(job, block ? block->memory.get() : nullptr);
    if (all_levels_) {
      all_levels_->launch(stream_);
    } else {
      queue_levels();
    }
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

  Arrays arrays() const {
    return {capacity_, views_.get(), words_.get(), counts_.get(), host_leaves_.get(), order_.get()};
  }

  void queue_levels() const {
    for (int pass = 0; pass < kMaxCellLevel; ++pass) {
      const Cell* parents = pass == 0 ? host_seeds_.get() : levels_[(pass + 1) % 2].get();
      split_cells<<<blocks_, options_.threads_per_block, 0, stream_.get()>>>(arrays(), pass, parents,
                                                                             levels_[pass % 2].get());
    }
    check(cudaMemcpyAsync(host_counts_.get(), counts_.get(), sizeof(Counts), cudaMemcpyDeviceToHost,
                          stream_.get()),
          "counting voxels");
  }

  void load(const CarveJob& job, Leaf* kept) {
    const int threads = options_.threads_per_block;
    std::ranges::copy(job.views, host_views_.get());
    std::ranges::copy(job.seeds, host_seeds_.get());
    check(cudaMemsetAsync(words_.get(), 0, capacity_.mask_words * sizeof(MaskWord), stream_.get()),
          "clearing masks");
    const Order order{job.rule, static_cast<int>(job.views.size()), kept};
    begin_job<<<blocks_, threads, 0, stream_.get()>>>(arrays(), order, host_views_.get(), job.seeds.size());
    for (std::size_t first = 0; first < job.runs.size(); first += kRunsAtOnce) {
      if (first > 0) stream_.wait("painting masks");
      const auto runs = job.runs.subspan(first, std::min(kRunsAtOnce, job.runs.size() - first));
      std::ranges::copy(runs, host_runs_.get());
      paint_runs<<<blocks_, threads, 0, stream_.get()>>>(arrays(), host_runs_.get(), runs.size());
    }
  }

  LaunchOptions options_;
  CarveCapacity capacity_;
  int blocks_ = 0;
  Stream stream_{Stream::kUrgent};
  PinnedArray<CarveView> host_views_;
  PinnedArray<MaskRun> host_runs_ = pinned_array<MaskRun>(kRunsAtOnce);
  PinnedArray<Cell> host_seeds_;
  PinnedArray<Leaf> host_leaves_;
  PinnedArray<Counts> host_counts_ = pinned_array<Counts>(1);
  DeviceArray<CarveView> views_;
  DeviceArray<MaskWord> words_;
  DeviceArray<Counts> counts_ = device_array<Counts>(1);
  DeviceArray<Order> order_ = device_array<Order>(1);
  std::array<DeviceArray<Cell>, 2> levels_;
  std::optional<Graph> all_levels_;
  LeafPool pool_;
  std::shared_ptr<const DeviceLeaves> kept_;
};

}  // namespace

std::unique_ptr<CarveKernel> make_carve_kernel(const LaunchOptions& options, const CarveCapacity& capacity) {
  select_device(options.device);
  return std::make_unique<CudaCarving>(options, capacity);
}

std::vector<KernelOccupancy> carving_occupancy(const LaunchOptions& options) {
  const auto of = [&](const char* name, auto* kernel) {
    return occupancy_of(name, reinterpret_cast<const void*>(kernel), options.threads_per_block,
                        options.device);
  };
  return {of("begin_job", begin_job), of("paint_runs", paint_runs), of("split_cells", split_cells)};
}

}  // namespace voxwatch::cuda
