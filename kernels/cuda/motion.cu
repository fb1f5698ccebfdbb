#include <utility>

#include "kernels/cuda/kernels.h"
#include "kernels/cuda/motion_lanes.cuh"
#include "kernels/cuda/occupancy.h"

namespace voxwatch::cuda {
namespace {

template <class Sample>
class CudaMotion final : public MotionKernel {
 public:
  CudaMotion(const LaunchOptions& options, const MotionSetup& setup, std::shared_ptr<Lanes> lanes)
      : options_(options),
        setup_(setup),
        lanes_(std::move(lanes)),
        background_(device_array<Sample>(setup.tile_count() * kTileSide * kTileSide)),
        variance_q8_(device_array<float>(setup.tile_count())) {
    set_masked(setup.masked);
  }

  void set_masked(std::span<const TileBits> tiles) override {
    select_device(options_.device);
    has_masks_ = !tiles.empty();
    if (!has_masks_) return;
    // Once taken it is kept: freeing would make every stream wait.
    if (!masked_) masked_ = device_array<TileBits>(tiles.size());
    copy(masked_.get(), tiles.data(), tiles.size_bytes(), "uploading masks");
  }

  void set_precedence(Precedence precedence) override { precedence_ = precedence; }

  MotionModel save_model() override {
    MotionModel model{std::vector<std::byte>(setup_.background_bytes()),
                      std::vector<float>(setup_.tile_count())};
    copy(model.background.data(), background_.get(), setup_.background_bytes(), "saving a background");
    copy(model.variance_q8.data(), variance_q8_.get(), variance_bytes(), "saving a background");
    return model;
  }

  void load_model(const MotionModel& model) override {
    copy(background_.get(), model.background.data(), setup_.background_bytes(), "loading a background");
    copy(variance_q8_.get(), model.variance_q8.data(), variance_bytes(), "loading a background");
  }

  bool run(PictureView frame, const MotionRule& rule, const MotionOrders& orders, MotionFindings& found,
           std::uint16_t* preview) override {
    if (orders.repairs.size() > kMaxRepairs || orders.looks.size() > kMaxCloseLooks) {
      throw std::logic_error("a frame has more orders than a lane holds");
    }
    select_device(options_.device);
    const Lanes::Loan lane = lanes_->borrow(precedence_);
    lane->make_room(LaneRoom::of(setup_));
    *lane->lit_count = 0;
    const PictureView full = is_readable_in_place(frame) ? frame : upload(*lane, frame);
    PictureView picture = full;
    if (preview != nullptr) {
      const int factor = setup_.preview_binning;
      bin(*lane, picture, factor, lane->preview.get(), binned(picture.format, factor).size.width);
    }
    if (setup_.binning > 1) {
      const PictureView smaller{setup_.judged(), lane->binned.get(), device_stride(setup_.judged())};
      bin(*lane, picture, setup_.binning, reinterpret_cast<Sample*>(lane->binned.get()),
          smaller.stride_bytes / sizeof(Sample));
      picture = smaller;
    }
    write_job(*lane, full, picture, rule, orders);
    if (rule.frame == 0) {
      queue_probes(*lane, lane->stream().get());
      start_model(*lane, picture);
    } else if (options_.use_graphs) {
      graph_for(*lane).launch(lane->stream());
    } else {
      queue_passes(*lane, lane->stream().get());
    }
    lane->stream().wait("finding motion");

    if (preview != nullptr) std::copy_n(lane->preview.get(), setup_.preview_pixels(), preview);
    const bool fitted = std::cmp_less_equal(*lane->lit_count, setup_.max_lit_pixels);
    std::copy_n(lane->probes.get(), kProbeCount, found.probes.begin());
    found.lit.assign(lane->lit_pixels.get(), lane->lit_pixels.get() + (fitted ? *lane->lit_count : 0));
    return fitted;
  }

 private:
  std::size_t variance_bytes() const { return setup_.tile_count() * sizeof(float); }

  void copy(void* to, const void* from, std::size_t bytes, const char* doing) const {
    select_device(options_.device);
    const Lanes::Loan lane = lanes_->borrow(precedence_);
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, lane->stream().get()), doing);
    lane->stream().wait(doing);
  }

  const Graph& graph_for(Lane& lane) const {
    std::map<std::size_t, Graph>& graphs = lane.job<Sample>().passes;
    if (!graphs.contains(setup_.tile_count())) {
      const Stream recording;  // the lane's own may be another lane's too
      graphs.try_emplace(setup_.tile_count(), recording, [&] { queue_passes(lane, recording.get()); });
    }
    return graphs.at(setup_.tile_count());
  }

  static bool is_readable_in_place(PictureView frame) {
    return frame.on_device && (reinterpret_cast<std::uintptr_t>(frame.pixels) | frame.stride_bytes) % 16 == 0;
  }

  static PictureView upload(const Lane& lane, PictureView frame) {
    const PictureFormat format = frame.format;
    const std::size_t stride = device_stride(format);
    const bool packed = stride == format.row_bytes() && stride == frame.stride_bytes;
    check(packed ? cudaMemcpyAsync(lane.frame.get(), frame.pixels, format.bytes(), cudaMemcpyDefault,
                                   lane.stream().get())
                 : cudaMemcpy2DAsync(lane.frame.get(), stride, frame.pixels, frame.stride_bytes,
                                     format.row_bytes(), format.size.height, cudaMemcpyDefault,
                                     lane.stream().get()),
          "uploading a frame");
    return {format, lane.frame.get(), stride};
  }

  template <class Out>
  void bin(const Lane& lane, PictureView picture, int factor, Out* out, std::size_t out_stride) const {
    const PictureSize size = binned(picture.format, factor).size;
    const dim3 grid(blocks_for(size.width, options_.threads_per_block), size.height);
    bin_picture<Sample>
        <<<grid, options_.threads_per_block, 0, lane.stream().get()>>>(picture, factor, out, out_stride);
  }

  void start_model(const Lane& lane, PictureView picture) const {
    check(cudaMemcpy2DAsync(background_.get(), sizeof(Sample) * setup_.tiles().width * kTileSide,
                            picture.pixels, picture.stride_bytes, picture.format.row_bytes(),
                            picture.format.size.height, cudaMemcpyDeviceToDevice, lane.stream().get()),
          "starting a background");
    check(cudaMemsetAsync(variance_q8_.get(), 0, variance_bytes(), lane.stream().get()),
          "starting a background");
  }

  void write_job(Lane& lane, PictureView full, PictureView picture, const MotionRule& rule,
                 const MotionOrders& orders) const {
    const MotionPlanes<Sample> planes{picture,
                                      setup_.tiles(),
                                      background_.get(),
                                      variance_q8_.get(),
                                      has_masks_ ? masked_.get() : nullptr,
                                      lane.lit.get(),
                                      lane.has_peak.get(),
                                      lane.noise_q4.get()};
    std::ranges::copy(orders.repairs, lane.repairs.get());
    std::ranges::copy(orders.looks, lane.looks.get());
    *lane.job<Sample>().on_host = {full,
                                   planes,
                                   rule,
                                   static_cast<int>(orders.repairs.size()),
                                   rule.report ? static_cast<int>(orders.looks.size()) : 0,
                                   static_cast<unsigned>(setup_.max_lit_pixels)};
  }

  static void queue_probes(Lane& lane, cudaStream_t stream) {
    const LaneJob<Sample>& job = lane.job<Sample>();
    take_probes<<<kProbeCount / kSparseThreads, kSparseThreads, 0, stream>>>(
        job.on_host.get(), job.on_device.get(), lane.probes.get());
  }

  // The same for every frame with so many tiles, whichever camera's it is.
  void queue_passes(Lane& lane, cudaStream_t stream) const {
    const FrameJob<Sample>* job = lane.job<Sample>().on_device.get();
    const int threads = options_.threads_per_block;
    const unsigned blocks = blocks_for(setup_.tile_count(), threads);
    FrameState* state = lane.state.get();
    queue_probes(lane, stream);
    survey_repairs<<<blocks_for(kMaxRepairs, kSparseThreads), kSparseThreads, 0, stream>>>(
        job, lane.repairs.get(), lane.surveyed.get());
    make_repairs<<<kSparseBlocks, kSparseThreads, 0, stream>>>(job, lane.surveyed.get());
    begin_frame<<<1, kExposureSamples, 0, stream>>>(job, state);
    judge_tiles<<<blocks, threads, 0, stream>>>(job, state);
    take_close_looks<<<kSparseBlocks, kSparseThreads, 0, stream>>>(job, state, lane.looks.get());
    gather_lit_pixels<<<blocks, threads, 0, stream>>>(job, state, lane.lit_pixels.get());
    send_to_host<<<1, 1, 0, stream>>>(&state->lit_count, lane.lit_count.get());
  }

  LaunchOptions options_;
  MotionSetup setup_;
  std::shared_ptr<Lanes> lanes_;
  DeviceArray<Sample> background_;
  DeviceArray<float> variance_q8_;
  DeviceArray<TileBits> masked_;
  bool has_masks_ = false;
  Precedence precedence_;
};

}  // namespace

MotionDevice::MotionDevice(const LaunchOptions& options)
    : options_(options), lanes_(std::make_shared<Lanes>(options)) {}

std::vector<std::unique_ptr<MotionKernel>> MotionDevice::make_kernels(
    std::span<const MotionSetup> setups) const {
  select_device(options_.device);
  lanes_->expect(setups);
  std::vector<std::unique_ptr<MotionKernel>> kernels;
  for (const MotionSetup& setup : setups) {
    if (setup.format.bits > 8) {
      kernels.push_back(std::make_unique<CudaMotion<std::uint16_t>>(options_, setup, lanes_));
    } else {
      kernels.push_back(std::make_unique<CudaMotion<std::uint8_t>>(options_, setup, lanes_));
    }
  }
  return kernels;
}

void MotionDevice::set_streams(int streams) const {
  select_device(options_.device);
  lanes_->set_streams(streams);
}

LaneUse MotionDevice::take_use() const {
  return lanes_->take_use();
}

std::vector<KernelOccupancy> motion_occupancy(const LaunchOptions& options) {
  using Sample = std::uint8_t;
  const auto of = [&](const char* name, auto* kernel, int threads) {
    return occupancy_of(name, reinterpret_cast<const void*>(kernel), threads, options.device);
  };
  const int threads = options.threads_per_block;
  return {of("judge_tiles", judge_tiles<Sample>, threads),
          of("judge_tiles, 16 bits", judge_tiles<std::uint16_t>, threads),
          of("gather_lit_pixels", gather_lit_pixels<Sample>, threads),
          of("bin_picture", bin_picture<Sample, std::uint16_t>, threads),
          of("begin_frame", begin_frame<Sample>, kExposureSamples),
          of("take_probes", take_probes<Sample>, kSparseThreads),
          of("survey_repairs", survey_repairs<Sample>, kSparseThreads),
          of("make_repairs", make_repairs<Sample>, kSparseThreads),
          of("take_close_looks", take_close_looks<Sample>, kSparseThreads)};
}

}  // namespace voxwatch::cuda
