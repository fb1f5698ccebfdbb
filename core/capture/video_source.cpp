#include "core/capture/video_source.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <string_view>

#include "core/capture/file_decoder.h"
#include "core/capture/format_text.h"
#include "core/capture/grey_converter.h"
#include "core/files/input_error.h"

namespace voxwatch {
namespace {

// For a raw stream, FFmpeg makes timestamps up, at 25 frames a second if it knows no better.
bool has_timestamps(const AVFormatContext& container, const AVFrame& first) {
  return (container.iformat->flags & AVFMT_NOTIMESTAMPS) == 0 &&
         !std::string_view(container.iformat->name).ends_with("_pipe") &&
         first.best_effort_timestamp != AV_NOPTS_VALUE;
}

// Either rate may be far too high: an AVI's mean rate counts the empty frames that pad out its clock.
double nominal_fps(const AVStream& stream) {
  double fps = 0;
  for (const AVRational rate : {stream.avg_frame_rate, stream.r_frame_rate}) {
    if (rate.num > 0 && rate.den > 0 && (fps == 0 || av_q2d(rate) < fps)) fps = av_q2d(rate);
  }
  return fps;
}

std::optional<double> stated_duration_s(const AVFormatContext& container, const AVStream& stream) {
  if (stream.duration > 0) return static_cast<double>(stream.duration) * av_q2d(stream.time_base);
  if (container.duration <= 0) return std::nullopt;
  // Matroska's duration counts from time 0, not from the first frame.
  const bool from_zero = std::string_view(container.iformat->name).starts_with("matroska");
  const std::int64_t start = from_zero ? std::max<std::int64_t>(container.start_time, 0) : 0;
  return static_cast<double>(container.duration - start) / AV_TIME_BASE;
}

// As a player stretches pixels that are not square. The container's word counts before the codec's.
PictureSize stretched(PictureSize stored, const AVStream& stream, const AVFrame& first) {
  for (const AVRational shape : {stream.sample_aspect_ratio, first.sample_aspect_ratio}) {
    if (shape.num <= 0 || shape.den <= 0) continue;
    const double width = std::clamp<double>(stored.width * av_q2d(shape), 1, 1 << 20);
    return {static_cast<int>(std::lround(width)), stored.height};
  }
  return stored;
}

class VideoSource : public FootageSource {
 public:
  VideoSource(const std::filesystem::path& file, std::optional<double> fps, Decoding decoding,
              const std::string& why_not_nvdec = "")
      : file_(file),
        decoder_(file, FileDecoder::Content::kVideo, decoding),
        first_(decoder_.next()),
        lends_(decoding.lends) {
    if (!why_not_nvdec.empty()) tell("is decoded in software, as " + why_not_nvdec);
    if (first_ == nullptr) throw InputError(Place{file}, "holds no picture that can be decoded");
    orientation_ = orientation_of(*first_, file);
    info_.format = format_of(*first_);
    info_.gpu = decoding.gpu;
    played_size_ = orientation_.shown_size(
        stretched(orientation_.shown_size(info_.format->size), decoder_.stream(), *first_));
    report_interlace(*first_);
    if (decoder_.videos() > 1)
      tell(
          std::format("holds {} videos; only stream {} is read", decoder_.videos(), decoder_.stream().index));
    if (has_timestamps(decoder_.container(), *first_)) {
      take_times_from_file(fps);
    } else if (fps) {
      info_.fps = *fps;
    } else {
      throw InputError(Place{file}, "is a raw stream with no timestamps; give its frame rate as 'fps'");
    }
  }

  const SourceInfo& info() const override { return info_; }
  PictureSize played_size() const override { return played_size_; }

  std::optional<Frame> next(PicturePool* pool) override {
    while (!interrupted() && !ended_) {
      const AVFrame* decoded = first_ != nullptr ? std::exchange(first_, nullptr) : decoder_.next();
      report_first_damage();
      if (decoded == nullptr) {
        finish();
      } else if (const double time_s = time_of(*decoded); last_time_s_ && time_s <= *last_time_s_) {
        leave_out(time_s);
      } else {
        return deliver(*decoded, time_s, *pool);
      }
    }
    return std::nullopt;
  }

 private:
  void take_times_from_file(std::optional<double> stated_fps) {
    first_stamp_ = first_->best_effort_timestamp;
    coded_ = coded_stream(decoder_.stream(), *first_stamp_);
    info_.fps = nominal_fps(decoder_.stream());
    if (const auto duration_s = stated_duration_s(decoder_.container(), decoder_.stream())) {
      info_.last_time_s = std::max(0.0, *duration_s - period_s());
    }
    report_lost_start();
    if (stated_fps && std::abs(*stated_fps - info_.fps) > 0.01 * *stated_fps) {
      tell(
          std::format("has timestamps, at {:.4g} frames/s, so 'fps: {}' is not used; to change its pace, set "
                      "the clock's rate",
                      info_.fps, *stated_fps));
    }
  }

  void report_lost_start() {
    constexpr double kReorderedFrames = 2.5;  // by which some containers stamp the first picture late
    const AVStream& stream = decoder_.stream();
    if (stream.start_time == AV_NOPTS_VALUE) return;
    const double lost_s =
        static_cast<double>(av_sat_sub64(first_->best_effort_timestamp, stream.start_time)) *
        av_q2d(stream.time_base);
    if (lost_s <= (decoder_.damaged_frames() > 0 ? 0.5 : kReorderedFrames) * period_s()) return;
    tell(std::format(
        "its first {0:.3f} s cannot be decoded, and its times count from there; if the clock's offset "
        "is that of the file's start, add {0:.3f} to it",
        lost_s));
  }

  PictureFormat format_of(const AVFrame& decoded) const {
    const Nvdec* nvdec = decoder_.nvdec();
    return nvdec != nullptr ? nvdec->grey_format(decoded, orientation_) : grey_format(decoded, orientation_);
  }

  double period_s() const { return info_.fps > 0 ? 1 / info_.fps : 0; }

  double time_of(const AVFrame& decoded) {
    if (!first_stamp_) return static_cast<double>(frames_counted_++) / info_.fps;
    // In some containers the last few frames have no stamp.
    if (decoded.best_effort_timestamp == AV_NOPTS_VALUE) return last_time_s_.value_or(0) + period_s();
    const AVRational tick = decoder_.stream().time_base;
    return static_cast<double>(av_sat_sub64(decoded.best_effort_timestamp, *first_stamp_)) * tick.num /
           tick.den;
  }

  Picture picture_of(const AVFrame& decoded, PicturePool& pool) {
    Nvdec* nvdec = decoder_.nvdec();
    if (auto lent = lends_ && nvdec == nullptr ? picture_in_place(decoded, orientation_) : std::nullopt)
      return *lent;
    Picture picture = pool.take();
    if (nvdec != nullptr) {
      nvdec->convert(decoded, orientation_, picture);
    } else {
      converter_.convert(decoded, orientation_, picture);
    }
    return picture;
  }

  Frame deliver(const AVFrame& decoded, double time_s, PicturePool& pool) {
    if (const PictureFormat format = format_of(decoded); format != info_.format) {
      throw InputError(Place{file_},
                       std::format("at {:.3f} s its pictures change from {} to {}; cut the file there",
                                   time_s, format_text(*info_.format), format_text(format)));
    }
    report_interlace(decoded);
    last_time_s_ = time_s;
    Frame frame{time_s, picture_of(decoded, pool)};
    frame.coded = {coded_, decoder_.take_packets()};
    return frame;
  }

  void leave_out(double time_s) {
    if (frames_left_out_++ > 0) return;
    tell(
        std::format("after {:.3f} s comes a frame stamped {:.3f} s; frames that do not move on in time are "
                    "left out",
                    *last_time_s_, time_s));
  }

  void report_interlace(const AVFrame& decoded) {
    if (is_interlaced(decoded) && !std::exchange(interlace_reported_, true))
      tell("is interlaced, so only the earlier field of each frame is used");
  }

  void report_first_damage() {
    if (decoder_.damaged_frames() == 0 || std::exchange(damage_reported_, true)) return;
    tell(std::format("is damaged near {:.2f} s; reading on", last_time_s_.value_or(0)));
  }

  void finish() {
    ended_ = true;
    if (decoder_.damaged_frames() > 1) tell(std::format("{} frames were damaged", decoder_.damaged_frames()));
    if (frames_left_out_ > 1) tell(std::format("{} frames were left out", frames_left_out_));
    if (decoder_.ended_early()) tell(std::format("is cut short after {:.2f} s", last_time_s_.value_or(0)));
  }

  void tell(const std::string& text) { notice(std::format("{}: {}", file_.string(), text)); }

  std::filesystem::path file_;
  FileDecoder decoder_;
  const AVFrame* first_;  // decoded early, to learn the format; null once it has been delivered
  bool lends_;
  GreyConverter converter_;
  Orientation orientation_;
  SourceInfo info_;
  PictureSize played_size_;
  std::optional<std::int64_t> first_stamp_;  // none where frames are counted instead
  std::shared_ptr<const CodedStream> coded_;
  std::int64_t frames_counted_ = 0;
  std::optional<double> last_time_s_;
  std::int64_t frames_left_out_ = 0;
  bool damage_reported_ = false;
  bool interlace_reported_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<FootageSource> open_video(const std::filesystem::path& file, std::optional<double> fps,
                                          Decoding decoding) {
  try {
    return std::make_unique<VideoSource>(file, fps, decoding);
  } catch (const NvdecRefusal& refusal) {
    return std::make_unique<VideoSource>(file, fps, Decoding{decoding.threads}, refusal.what());
  }
}

BareDecoder open_bare_decoder(const std::filesystem::path& file, Decoding decoding) {
  std::shared_ptr<FileDecoder> decoder;
  const auto open = [&](Decoding how) {
    decoder = std::make_shared<FileDecoder>(file, FileDecoder::Content::kVideo, how);
    return decoder->next();
  };
  const AVFrame* first = nullptr;
  try {
    first = open(decoding);
  } catch (const NvdecRefusal&) {
    first = open({decoding.threads});
  }
  if (first == nullptr) throw InputError(Place{file}, "holds no picture that can be decoded");
  return [decoder](std::int64_t most_frames) {
    std::int64_t frames = 1;
    for (; frames < most_frames && decoder->next() != nullptr; ++frames) decoder->take_packets();
    return frames;
  };
}

}  // namespace voxwatch
