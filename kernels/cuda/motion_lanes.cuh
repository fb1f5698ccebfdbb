// The streams that frames pass through on their way over the GPU. Any thread may borrow one.
#pragma once

#include <algorithm>
#include <array>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "kernels/cuda/handles.cuh"
#include "kernels/cuda/motion_passes.cuh"

namespace voxwatch::cuda {

constexpr std::size_t device_stride(PictureFormat format) {
  return (format.row_bytes() + 15) / 16 * 16;
}

constexpr std::size_t device_bytes(PictureFormat format) {
  return device_stride(format) * format.size.height;
}

// What a lane has for frames of one depth.
template <class Sample>
struct LaneJob {
  PinnedArray<FrameJob<Sample>> on_host = pinned_array<FrameJob<Sample>>(1);
  DeviceArray<FrameJob<Sample>> on_device = device_array<FrameJob<Sample>>(1);
  std::map<std::size_t, Graph> passes;  // by the number of tiles
};

// One for each role of a camera, and one for priority cameras.
inline constexpr int kRanks = 4;

// The sizes of a lane's arrays.
struct LaneRoom {
  std::size_t frame_bytes = 0, binned_bytes = 0, tiles = 0, lit_pixels = 0, preview_pixels = 0;

  static LaneRoom of(const MotionSetup& setup) {
    return {device_bytes(setup.format), setup.binning > 1 ? device_bytes(setup.judged()) : 0,
            setup.tile_count(), static_cast<std::size_t>(setup.max_lit_pixels), setup.preview_pixels()};
  }
  LaneRoom with(const LaneRoom& other) const {
    return {std::max(frame_bytes, other.frame_bytes), std::max(binned_bytes, other.binned_bytes),
            std::max(tiles, other.tiles), std::max(lit_pixels, other.lit_pixels),
            std::max(preview_pixels, other.preview_pixels)};
  }
};

// A stream, and room for one frame of any of the cameras.
struct Lane {
  explicit Lane(int number_of_stream) : stream_number(number_of_stream) {}

  void make_room(const LaneRoom& wanted) {
    if (wanted.frame_bytes > room.frame_bytes) frame = device_array<std::byte>(wanted.frame_bytes);
    if (wanted.binned_bytes > room.binned_bytes) binned = device_array<std::byte>(wanted.binned_bytes);
    if (wanted.tiles > room.tiles) {
      lit = device_array<TileBits>(wanted.tiles);
      has_peak = device_array<std::uint8_t>(wanted.tiles);
      noise_q4 = device_array<float>(wanted.tiles);
    }
    if (wanted.lit_pixels > room.lit_pixels) {
      std::apply([](auto&... job) { (job.passes.clear(), ...); }, jobs);  // they hold its address
      lit_pixels = pinned_array<LitPixel>(wanted.lit_pixels);
    }
    if (wanted.preview_pixels > room.preview_pixels)
      preview = pinned_array<std::uint16_t>(wanted.preview_pixels);
    room = room.with(wanted);
  }

  template <class Sample>
  LaneJob<Sample>& job() {
    return std::get<LaneJob<Sample>>(jobs);
  }
  const Stream& stream() const { return *streams[rank]; }

  int stream_number;
  // One for each rank that has used it. Streams that are never used would still share the hardware's queues.
  std::array<std::optional<Stream>, kRanks> streams;
  int rank = 0;  // of its borrower
  LaneRoom room;
  std::tuple<LaneJob<std::uint8_t>, LaneJob<std::uint16_t>> jobs;
  DeviceArray<std::byte> frame, binned;
  DeviceArray<TileBits> lit;
  DeviceArray<std::uint8_t> has_peak;
  DeviceArray<float> noise_q4;
  DeviceArray<SurveyedRepair> surveyed = device_array<SurveyedRepair>(kMaxRepairs);
  DeviceArray<FrameState> state = device_array<FrameState>(1);
  // Orders and results are sparse, so the kernels read and write them straight in the host's memory.
  PinnedArray<Repair> repairs = pinned_array<Repair>(kMaxRepairs);
  PinnedArray<CloseLook> looks = pinned_array<CloseLook>(kMaxCloseLooks);
  PinnedArray<Probe> probes = pinned_array<Probe>(kProbeCount);
  PinnedArray<LitPixel> lit_pixels;
  PinnedArray<std::uint16_t> preview;
  PinnedArray<unsigned> lit_count = pinned_array<unsigned>(1);
};

class Lanes {
 public:
  struct Return {
    Lanes* owner;
    void operator()(Lane* lane) const { owner->take_back(lane); }
  };
  using Loan = std::unique_ptr<Lane, Return>;

  explicit Lanes(const LaunchOptions& options)
      : first_streams_(options.streams),
        batch_size_(options.batch_size),
        limit_(first_streams_ * batch_size_) {}

  void expect(std::span<const MotionSetup> setups) {
    const std::scoped_lock lock(mutex_);
    for (const MotionSetup& setup : setups) room_ = room_.with(LaneRoom::of(setup));
    cameras_ += static_cast<int>(setups.size());
    add_lanes();
  }

  void set_streams(int streams) {
    const std::scoped_lock lock(mutex_);
    limit_ = streams * batch_size_;
    add_lanes();
  }

  // Within a rank, first come, first served: a camera that ran ahead of the others would only delay the step.
  Loan borrow(Precedence precedence = {}) {
    std::unique_lock lock(mutex_);
    Borrower borrower;
    borrower.rank = precedence.rank;
    const auto is_passed = [&](const Borrower* other) {
      return precedence.overtakes && other->rank < borrower.rank;
    };
    waiting_.insert(std::ranges::find_if(waiting_, is_passed), &borrower);
    serve();
    ++use_.frames;
    if (borrower.lane == nullptr) ++use_.waited;
    borrower.served.wait(lock, [&] { return borrower.lane != nullptr; });

    Lane& lane = *borrower.lane;
    try {
      lane.rank = std::min(precedence.rank, kRanks - 1);
      if (!lane.streams[lane.rank]) {
        const auto made = streams_.try_emplace({lane.stream_number, lane.rank}, lane.rank);
        lane.streams[lane.rank] = made.first->second.shared();
      }
    } catch (...) {
      release(&lane);
      throw;
    }
    return {&lane, Return{this}};
  }

  LaneUse take_use() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(use_, {});
  }

 private:
  struct Borrower {
    int rank = 0;
    std::condition_variable served;
    Lane* lane = nullptr;
  };

  void add_lanes() {
    for (int i = static_cast<int>(lanes_.size()); i < std::min(limit_, cameras_); ++i) {
      Lane lane(i < first_streams_ * batch_size_ ? i % first_streams_ : i / batch_size_);
      lane.make_room(room_);
      free_.push_back(&lanes_.emplace_back(std::move(lane)));
      serve();
    }
    serve();
  }

  // Straight to the next in line: waking all of them to find it would cost more than a frame's kernels.
  void serve() {
    for (; !waiting_.empty() && !free_.empty() && lent_ < limit_; waiting_.pop_front(), free_.pop_front()) {
      waiting_.front()->lane = free_.front();
      waiting_.front()->served.notify_one();
      ++lent_;
      use_.most_streams_busy = std::max(use_.most_streams_busy, (lent_ + batch_size_ - 1) / batch_size_);
    }
  }

  void release(Lane* lane) {
    --lent_;
    free_.push_back(lane);
    serve();
  }

  void take_back(Lane* lane) {
    const std::scoped_lock lock(mutex_);
    release(lane);
  }

  int first_streams_, batch_size_;
  std::mutex mutex_;
  int limit_, lent_ = 0;
  int cameras_ = 0;
  LaneRoom room_;
  std::map<std::pair<int, int>, Stream> streams_;  // by number and rank
  std::deque<Lane> lanes_;
  std::deque<Lane*> free_;
  std::deque<Borrower*> waiting_;
  LaneUse use_;
};

}  // namespace voxwatch::cuda
