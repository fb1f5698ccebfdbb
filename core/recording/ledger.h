// Writes the database of a new recording, a transaction for each batch. Failures are thrown. One thread at a
// time.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>

#include "core/recording/retention.h"
#include "core/recording/schema.h"
#include "core/recording/write_queue.h"

namespace voxwatch {

class Ledger {
 public:
  Ledger(const std::filesystem::path& folder, const EngineDescription& run,
         const RecordingSettings& settings);

  void write(const LedgerBatch& batch);
  void note_ending(Ending ending);

  std::optional<TimeSpan> stored() const;
  std::uint64_t bytes() const { return retention_.bytes(); }

 private:
  struct Second {
    std::int64_t number = 0;
    int steps = 0, most_tracks = 0;
    std::int64_t blobs = 0;
    double seeing_s = 0, latency_sum_ms = 0, most_latency_ms = 0;
    std::array<double, kLoadColumns.size()> load_sums{};
    std::array<int, kLoadColumns.size()> load_counts{};
  };

  void write_step(const QueuedStep& step, std::string_view motion);
  void write_revision(const QueuedStep& step);
  void write_tracks(const std::vector<QueuedStep>& steps);
  void add_to_second(const QueuedStep& step);
  void write_second();

  std::filesystem::path folder_;
  Box volume_;
  std::unique_ptr<Database> database_;
  Retention retention_;
  std::int64_t revision_ = 1;
  std::shared_ptr<const Settings> settings_;
  std::shared_ptr<const Site> site_;
  std::string settings_text_, site_text_;
  std::vector<bool> heard_from_;  // for each camera
  bool smoothed_ = false;
  Second second_;
  std::optional<StepRecord> last_;
};

}  // namespace voxwatch
