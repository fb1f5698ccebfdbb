#include "core/recording/recorder.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <thread>

#include "core/recording/ledger.h"
#include "core/recording/picture_writer.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr double kGigabyte = 1e9;

// The growth of the recording over about the last half minute.
class GrowthMeter {
 public:
  std::optional<double> bytes_per_s(std::uint64_t bytes) {
    const Clock::time_point now = Clock::now();
    samples_.emplace_back(now, static_cast<double>(bytes));
    while (now - samples_.front().first > std::chrono::seconds(30)) samples_.pop_front();
    const double span_s = std::chrono::duration<double>(now - samples_.front().first).count();
    const double growth = samples_.back().second - samples_.front().second;
    return span_s >= 1 && growth > 0 ? std::optional(growth / span_s) : std::nullopt;
  }

 private:
  std::deque<std::pair<Clock::time_point, double>> samples_;
};

}  // namespace

void make_recording_folder(const fs::path& folder) {
  const Place place{folder};
  std::error_code error;
  if (folder == "-" || (fs::exists(folder, error) && !fs::is_directory(folder, error)))
    throw InputError(place, "a recording is a folder; name one that is new or empty");
  fs::create_directories(folder, error);
  // This process may have begun a table in it.
  const auto is_draft = [draft = std::format(".{}.partial", getpid())](const fs::directory_entry& entry) {
    return entry.path().string().ends_with(draft);
  };
  const bool empty = !error && std::ranges::all_of(fs::directory_iterator(folder, error), is_draft);
  if (error) throw InputError(place, "cannot be written: " + error.message());
  if (empty) return;
  throw InputError(place, std::format("{}; name a folder that is new or empty",
                                      is_recording(folder) ? "already holds a recording" : "is not empty"));
}

class Recorder::Writer {
 public:
  Writer(const EngineDescription& run, const fs::path& folder, const RecordingSettings& settings,
         DiskStandIn disk)
      : folder_(fs::absolute(folder)),
        settings_(settings),
        disk_(std::move(disk)),
        queue_(std::make_shared<WriteQueue>(run, settings)) {
    make_recording_folder(folder);
    if (spare_bytes() <= 0) {
      throw InputError(Place{folder},
                       std::format("its disk has only {:.2f} GB free, and recording.reserve_gb is {}",
                                   free_bytes() / kGigabyte, settings.reserve_gb));
    }
    try {
      lock_.emplace(folder_);
      ledger_.emplace(folder_, run, settings);
    } catch (const std::system_error& error) {
      throw InputError(Place{folder}, "cannot be written: " + error.code().message());
    }
    picture_thread_ = std::jthread([this] { write_pictures(); });
    ledger_thread_ = std::jthread([this] { write_ledger(); });
  }

  ~Writer() { stop(); }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  std::shared_ptr<RunTap> tap() const { return queue_; }

  void stop() {
    queue_->close(Ending::kStopped);
    queue_->dismiss_trouble();
  }

  bool wait(double timeout_s) {
    std::unique_lock lock(mutex_);
    return closing_.wait_for(lock, std::chrono::duration<double>(std::min(timeout_s, 1e9)),
                             [&] { return closed_; });
  }

  RecorderStatus status() const {
    const std::scoped_lock lock(mutex_);
    RecorderStatus status = queue_->status();
    if (!closed_) status.ending = Ending::kGrowing;
    status.stored = written_.stored;
    status.steps = written_.steps;
    status.bytes = written_.bytes;
    status.time_left_s = closed_ ? std::nullopt : written_.time_left_s;
    return status;
  }

 private:
  double free_bytes() const {
    return static_cast<double>(disk_.free_bytes ? disk_.free_bytes() : fs::space(folder_).available);
  }
  double spare_bytes() const { return free_bytes() - settings_.reserve_gb * kGigabyte; }

  // False where it has failed, which ends the recording.
  template <class Work>
  bool guarded(Work work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      queue_->close(Ending::kFailed, std::format("Recording has stopped: {}", error.what()));
      return false;
    }
  }

  void write_pictures() {
    guarded([&] { PictureWriter(folder_, settings_.segment_s, *queue_).run(disk_.before_write); });
    queue_->end_pictures();
  }

  void write_ledger() {
    if (!guarded([&] { write_batches(); })) queue_->discard_pictures();
    picture_thread_.join();
    queue_->next_batch();  // the tap may outlive this, and should hold nothing
    guarded([&] { ledger_->note_ending(queue_->status().ending); });
    ledger_.reset();
    lock_.reset();
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    closing_.notify_all();
  }

  void write_batches() {
    for (bool last = false; !last;) {
      const LedgerBatch batch = queue_->next_batch();
      last = batch.last;
      if (disk_.before_write) disk_.before_write();
      ledger_->write(batch);
      queue_->release(batch.bytes);
      take_stock(std::ssize(batch.steps));
    }
  }

  void take_stock(std::int64_t new_steps) {
    const double spare = spare_bytes();
    const std::uint64_t bytes = ledger_->bytes();
    const std::optional<TimeSpan> stored = ledger_->stored();
    const std::optional<double> rate = growth_.bytes_per_s(bytes);
    const bool capped =
        settings_.max_size_gb > 0 && settings_.max_size_gb * kGigabyte - static_cast<double>(bytes) < spare;
    if (spare <= 0) {
      queue_->close(Ending::kReserve,
                    std::format("Recording has stopped: the disk is full but for its reserve of {} GB "
                                "(recording.reserve_gb)",
                                settings_.reserve_gb));
    }
    const std::scoped_lock lock(mutex_);
    written_.stored = stored;
    written_.steps += new_steps;
    written_.bytes = bytes;
    written_.time_left_s = rate && !capped ? std::optional(std::max(spare, 0.0) / *rate) : std::nullopt;
  }

  fs::path folder_;
  RecordingSettings settings_;
  DiskStandIn disk_;
  std::shared_ptr<WriteQueue> queue_;
  std::optional<FolderLock> lock_;
  std::optional<Ledger> ledger_;
  GrowthMeter growth_;

  mutable std::mutex mutex_;
  std::condition_variable closing_;
  bool closed_ = false;
  RecorderStatus written_;

  std::jthread picture_thread_;
  std::jthread ledger_thread_;
};

Recorder::Recorder(const EngineDescription& run, const fs::path& folder, const RecordingSettings& settings,
                   DiskStandIn disk)
    : writer_(std::make_unique<Writer>(run, folder, settings, std::move(disk))) {}

Recorder::~Recorder() = default;

std::shared_ptr<RunTap> Recorder::tap() const {
  return writer_->tap();
}

void Recorder::stop() {
  writer_->stop();
}

bool Recorder::wait(double timeout_s) {
  return writer_->wait(timeout_s);
}

RecorderStatus Recorder::status() const {
  return writer_->status();
}

}  // namespace voxwatch
