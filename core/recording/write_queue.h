// What waits between the engine and the disk, within recording.queue_mb. Pictures may fill only half of it,
// so they are shed first. The engine's threads put in; the ledger's thread takes steps and rows, and the
// pictures' thread takes pictures and puts back the rows that it makes of them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <variant>

#include "core/capture/coded_packet.h"
#include "core/codecs/preview_codec.h"
#include "core/engine/run_tap.h"
#include "core/recording/queued_step.h"
#include "core/recording/recorder.h"
#include "core/recording/recording.h"
#include "core/recording/segment.h"

namespace voxwatch {

struct QueuedPicture {
  struct Coded {
    std::shared_ptr<const CodedStream> stream;
    std::shared_ptr<const AVPacket> packet;
  };
  struct Small {
    std::int64_t step = 0;
    std::shared_ptr<const Preview> preview;
  };

  int camera = 0;
  double source_time_s = 0;
  double time_s = 0;
  PictureFormat format;
  bool key = true;
  bool after_break = false;  // the camera's last one is not the one before it
  std::size_t bytes = 0;
  std::variant<std::string, Coded, Small> content;  // a string holds raw pixels
};

// One transaction's worth.
struct LedgerBatch {
  std::vector<QueuedStep> steps;
  std::vector<Alert> alerts;
  std::map<std::int64_t, Gap> gaps;  // these two by id, as they now stand
  std::map<std::int64_t, Segment> segments;
  std::vector<StoredPreview> previews;
  std::size_t bytes = 0;
  bool last = false;
};

class WriteQueue final : public RunTap {
 public:
  WriteQueue(const EngineDescription& run, const RecordingSettings& settings);

  void begin(bool live) override;
  void take_frame(int camera, const Frame& frame) override;
  bool wants_checkpoint(std::int64_t step) override;
  void take_step(const TappedStep& step) override;
  void take_alert(const Alert& alert) override;
  std::optional<TapTrouble> trouble() const override;

  // Waits for a quarter of a second, or less where much has come.
  LedgerBatch next_batch();
  // Nothing after the time-out, and once the queue is closed and has no more.
  std::optional<QueuedPicture> next_picture(std::chrono::milliseconds timeout);
  bool has_no_more_pictures() const;
  // Bytes count until they are written.
  void release(std::size_t bytes);
  void put(StoredPreview preview);
  void put(const Segment& segment);
  void note_lost_picture(double time_s);
  // The pictures' thread will put nothing more.
  void end_pictures();

  // Nothing more is taken in. Of several endings the first counts, unless a later one is a failure.
  void close(Ending ending, const std::string& cause = {});
  // Once the ledger has failed, they would get no rows.
  void discard_pictures();
  void dismiss_trouble();
  // Its ending is the one that is due, and the ledger's figures are missing.
  RecorderStatus status() const;

 private:
  using Clock = std::chrono::steady_clock;

  // Each belongs to its camera's reader.
  struct Lane {
    CameraClock clock;
    std::optional<bool> remuxed;
    bool broken = true;
    bool begun = false;
    std::shared_ptr<const CodedStream> stream;  // a live camera's changes with each break
  };
  struct Loss {
    std::int64_t count = 0;
    std::int64_t gap_id = 0;
    Gap gap;
    std::optional<Clock::time_point> last;

    bool is_recent() const;
  };

  std::int64_t interval_of(std::int64_t step) const;
  void take_packets(int camera, const Frame& frame);
  void take_previews(const TappedStep& step);
  bool reserve_for_picture(std::size_t bytes, double time_s);
  void push(QueuedPicture picture);
  void note_loss(GapKind kind, double time_s, bool goes_on);

  PictureLevel level_;
  std::size_t capacity_bytes_;
  double steps_in_interval_;  // between checkpoints
  std::vector<Lane> lanes_;
  // These five belong to the fusion thread.
  std::vector<std::optional<std::int64_t>> newest_in_;
  std::vector<std::optional<std::int64_t>> previewed_in_;  // in which tenth of a second
  bool lost_last_step_ = false;
  bool awaiting_room_ = false;                   // a gap goes on until there is room for a checkpoint
  std::optional<std::int64_t> checkpointed_in_;  // in which interval

  mutable std::mutex mutex_;
  std::condition_variable room_, for_ledger_, for_pictures_;
  bool live_ = true;
  std::size_t bytes_ = 0;
  LedgerBatch batch_;
  std::deque<QueuedPicture> pictures_;
  bool pictures_ended_ = false;
  Ending ending_ = Ending::kGrowing;
  std::string cause_;
  bool dismissed_ = false;
  Loss steps_lost_, pictures_lost_;
  std::int64_t gaps_ = 0;
};

}  // namespace voxwatch
