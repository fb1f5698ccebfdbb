#include "core/recording/stored_source.h"

#include <cstring>
#include <deque>
#include <format>
#include <fstream>

#include "core/capture/grey_converter.h"
#include "core/codecs/bytes.h"
#include "core/recording/checked_file.h"
#include "core/recording/database.h"
#include "core/recording/lz4_frame.h"
#include "core/recording/recording.h"
#include "core/recording/segment.h"
#include "core/recording/segment_decoder.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

constexpr double kSameTimeS = 1e-6;

bool is_intact(const fs::path& file, const Segment& segment) {
  std::ifstream stream(file, std::ios::binary);
  std::string block(1 << 20, '\0');
  std::uint32_t crc = 0;
  for (std::uint64_t left = segment.bytes; left > 0;) {
    const std::size_t count = std::min<std::uint64_t>(left, block.size());
    if (!stream.read(block.data(), static_cast<std::streamsize>(count))) return false;
    crc = crc32_of({block.data(), count}, crc);
    left -= count;
  }
  return crc == segment.crc;
}

class StoredPictures final : public FrameSource {
 public:
  StoredPictures(const fs::path& folder, int camera, TimeSpan span) : recording_(folder), camera_(camera) {
    const SiteCamera recorded = recording_.revision(1).site->cameras.at(camera);
    const auto source_time_s = [&](double time_s) {
      return (time_s - recorded.clock.frame_time_s(0)) / recorded.clock.rate;
    };
    // Before time 0 come only frames that the file asked not to be shown.
    wanted_ = {std::max(source_time_s(span.from_s), 0.0) - kSameTimeS,
               source_time_s(span.until_s) + kSameTimeS};
    Database& database = recording_.database();
    const std::int64_t first = database.number(
        "SELECT id FROM segments WHERE camera=? AND last_time>=? AND first_time<=? ORDER BY source_time "
        "LIMIT 1",
        camera, span.from_s - kSameTimeS, span.until_s + kSameTimeS);
    coming_ = load_segment(database, first);
    if (!coming_ || coming_->format.size != recorded.size || coming_->format.bits < 8 ||
        coming_->format.bits > 16)
      return;
    info_.format = coming_->format;
    info_.first_time_s = std::max(wanted_.from_s + kSameTimeS, coming_->frames.front().source_time_s);
    // Frames that lead up to a key frame need the segment before.
    if (wanted_.from_s + 2 * kSameTimeS < coming_->frames.front().source_time_s && coming_->follows != 0) {
      if (auto before = load_segment(database, coming_->follows)) coming_ = std::move(before);
    }
  }

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    while (!interrupted() && last_time_s_ <= wanted_.until_s) {
      std::optional<Frame> frame;
      if (const AVFrame* decoded = decoder_.next()) {
        frame = converted(*decoded, *pool);
      } else if (next_frame_ < segment_.frames.size()) {
        frame = read_on(*pool);
      } else if (!move_on()) {
        break;
      }
      if (frame) return frame;
    }
    return std::nullopt;
  }

 private:
  bool wants(double time_s) {
    if (time_s <= last_time_s_) return false;
    last_time_s_ = time_s;
    return wanted_.contains(time_s);
  }

  std::optional<Frame> converted(const AVFrame& decoded, PicturePool& pool) {
    if (!wants(decoder_.source_time_s())) return std::nullopt;
    const Orientation orientation = orientation_of(decoded, file_of(segment_));
    if (grey_format(decoded, orientation) != info_.format) {
      tell_of_damage(segment_);
      return std::nullopt;
    }
    Frame frame{last_time_s_, pool.take()};
    converter_.convert(decoded, orientation, frame.picture);
    return frame;
  }

  std::optional<Frame> read_on(PicturePool& pool) {
    const SegmentFrame& stored = segment_.frames[next_frame_++];
    if (!segment_.raw) {
      decoder_.feed_packet(stored.source_time_s);
      return std::nullopt;
    }
    const std::uint64_t offset = std::exchange(offset_, offset_ + stored.bytes);
    if (!wants(stored.source_time_s)) return std::nullopt;
    try {
      if (stored.bytes > 2 * info_.format->bytes() + 1024) throw DamagedData();
      std::string bytes(stored.bytes, '\0');
      std::ifstream stream(file_of(segment_), std::ios::binary);
      stream.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), stored.bytes);
      const std::string pixels = expand_frame(bytes);
      if (pixels.size() != info_.format->bytes()) throw DamagedData();
      Frame frame{stored.source_time_s, pool.take()};
      std::memcpy(frame.picture.pixels.get(), pixels.data(), pixels.size());
      return frame;
    } catch (const DamagedData&) {
      tell_of_damage(segment_);
      return std::nullopt;
    }
  }

  // False at the end.
  bool move_on() {
    if (!coming_) coming_ = segment_after(segment_);
    while (coming_ && !coming_->raw && !is_intact(file_of(*coming_), *coming_)) {
      tell_of_damage(*coming_);
      coming_ = segment_after(*coming_);
    }
    if (decoder_.busy() && (!coming_ || coming_->raw || coming_->follows != segment_.id)) {
      decoder_.drain();
      return true;
    }
    if (!coming_) return false;
    const bool afresh = !decoder_.busy();
    segment_ = *std::exchange(coming_, std::nullopt);
    next_frame_ = offset_ = 0;
    if (segment_.raw) return true;
    if (!decoder_.open(file_of(segment_))) {
      tell_of_damage(segment_);
      next_frame_ = segment_.frames.size();
    } else if (afresh) {
      skip_to_last_key();
    }
    return true;
  }

  void skip_to_last_key() {
    for (std::size_t i = 0; i < segment_.frames.size(); ++i) {
      if (!segment_.frames[i].key || segment_.frames[i].source_time_s > wanted_.from_s + 2 * kSameTimeS)
        continue;
      for (; next_frame_ < i; ++next_frame_) decoder_.skip_packet();
    }
  }

  std::optional<Segment> segment_after(const Segment& segment) const {
    if (segment.frames.empty()) return std::nullopt;
    Database& database = recording_.database();
    return load_segment(database,
                        database.number("SELECT id FROM segments WHERE camera=? AND source_time>? AND id>? "
                                        "ORDER BY source_time LIMIT 1",
                                        camera_, segment.frames.front().source_time_s, segment.id));
  }

  fs::path file_of(const Segment& segment) const { return recording_.folder() / segment.file(); }

  void tell_of_damage(const Segment& segment) {
    if (std::exchange(damaged_id_, segment.id) == segment.id) return;
    notice(std::format("{} is missing or damaged; pictures from {:.2f} to {:.2f} s are left out",
                       file_of(segment).string(), segment.span.from_s, segment.span.until_s));
  }

  Recording recording_;
  int camera_;
  TimeSpan wanted_;  // in source time
  SourceInfo info_;
  Segment segment_;
  std::optional<Segment> coming_;
  std::size_t next_frame_ = 0;
  std::uint64_t offset_ = 0;
  SegmentDecoder decoder_;
  GreyConverter converter_;
  double last_time_s_ = -std::numeric_limits<double>::infinity();
  std::int64_t damaged_id_ = 0;
};

class StoredPoints final : public FrameSource {
 public:
  StoredPoints(const fs::path& folder, int camera, TimeSpan span)
      : recording_(folder), camera_(camera), span_(span), step_(recording_.first_step_in(span)) {
    info_.kind = SourceKind::kDetections;
    if (read_ahead()) info_.first_time_s = frames_.front().source_time_s;
  }

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* /*pool*/) override {
    if (!read_ahead()) return std::nullopt;
    Frame frame = std::move(frames_.front());
    frames_.pop_front();
    return frame;
  }

 private:
  bool read_ahead() {
    for (; frames_.empty() && step_ && step_->time_s <= span_.until_s && !interrupted();
         step_ = recording_.step_after(step_->number)) {
      const StepMotion motion = recording_.motion_at(step_->number).value_or(StepMotion{});
      for (const auto& packet : motion.step.packets) {
        if (packet->camera != camera_) continue;
        Frame& frame = frames_.emplace_back(packet->source_time_s);
        for (const Blob& blob : packet->blobs) frame.points.push_back({blob.centre_px.x, blob.centre_px.y});
      }
    }
    return !frames_.empty();
  }

  Recording recording_;
  int camera_;
  TimeSpan span_;
  std::optional<StepRecord> step_;
  SourceInfo info_;
  std::deque<Frame> frames_;
};

}  // namespace

std::unique_ptr<FrameSource> open_stored_pictures(const fs::path& recording, int camera, TimeSpan span) {
  auto source = std::make_unique<StoredPictures>(recording, camera, span);
  return source->info().format ? std::move(source) : nullptr;
}

std::unique_ptr<FrameSource> open_stored_points(const fs::path& recording, int camera, TimeSpan span) {
  return std::make_unique<StoredPoints>(recording, camera, span);
}

}  // namespace voxwatch
