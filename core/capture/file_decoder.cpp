#include "core/capture/file_decoder.h"

#include <algorithm>
#include <new>
#include <span>
#include <tuple>
#include <utility>

#include "core/capture/video_codec.h"
#include "core/files/input_error.h"

namespace voxwatch {
namespace {

// A damaged file can make a decoder fail without end.
constexpr int kMostFailuresInARow = 1000;

bool is_footage(const AVStream* stream) {
  // FFmpeg also offers cover art as video, and draws text files as a terminal would.
  return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
         (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
         stream->codecpar->codec_id != AV_CODEC_ID_ANSI;
}

// Also a poster that is not marked as one. Matroska does not count its frames.
bool seems_a_still(const AVStream* stream) {
  const AVCodecID codec = stream->codecpar->codec_id;
  return stream->nb_frames == 1 ||
         (stream->nb_frames == 0 && (codec == AV_CODEC_ID_PNG || codec == AV_CODEC_ID_MJPEG));
}

// Null where there is none.
const AVStream* main_video(AVFormatContext& input) {
  const int favoured = av_find_best_stream(&input, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  const std::span streams(input.streams, input.nb_streams);
  const auto best = std::ranges::max_element(streams, {}, [&](const AVStream* stream) {
    return std::tuple(is_footage(stream), !seems_a_still(stream), stream->index == favoured);
  });
  return best != streams.end() && is_footage(*best) ? *best : nullptr;
}

}  // namespace

FileDecoder::FileDecoder(const std::filesystem::path& file, Content content, Decoding decoding) {
  ffmpeg::silence_log();
  // A pipe could not be opened again, should NVDEC refuse it.
  if (std::error_code ignored; decoding.gpu && !std::filesystem::is_regular_file(file, ignored))
    throw NvdecRefusal("it is no regular file");
  open_container(file, content);
  open_codec(file, decoding);
  // Else the rest of a JPEG that is cut short would pass for a picture.
  if (content == Content::kStill && codec_->codec_id == AV_CODEC_ID_MJPEG)
    codec_->err_recognition |= AV_EF_EXPLODE;
}

void FileDecoder::open_container(const std::filesystem::path& file, Content content) {
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "pattern_type", "none", 0);  // "%d" in a name means itself
  AVFormatContext* input = nullptr;
  int status = avformat_open_input(&input, ffmpeg::file_url(file).c_str(), nullptr, &options);
  av_dict_free(&options);
  input_.reset(input);
  // Probing decodes pictures, which would double the work on a still.
  if (status >= 0 && content == Content::kVideo) status = avformat_find_stream_info(input, nullptr);
  if (status >= 0) return;
  if (status != AVERROR_INVALIDDATA && status != AVERROR_EOF) {
    throw InputError(Place{file}, "cannot be read: " + ffmpeg::error_text(status));
  }
  throw InputError(Place{file}, content == Content::kStill
                                    ? "is not an image, or is damaged"
                                    : "is not a video, or was cut short before its index was written");
}

void FileDecoder::open_codec(const std::filesystem::path& file, Decoding decoding) {
  stream_ = main_video(*input_);
  if (stream_ == nullptr) throw InputError(Place{file}, "holds no video");
  if (decoding.gpu) nvdec_ = std::make_unique<Nvdec>(*decoding.gpu, *stream_->codecpar);
  try {
    codec_ = open_video_codec(
        *stream_->codecpar, {.tick = stream_->time_base, .threads = decoding.threads, .nvdec = nvdec_.get()});
  } catch (const InputError& error) {
    throw InputError(Place{file}, error.what());
  }
}

std::ptrdiff_t FileDecoder::videos() const {
  return std::count_if(input_->streams, input_->streams + input_->nb_streams, is_footage);
}

const AVFrame* FileDecoder::next() {
  const AVFrame* frame = decode();
  const bool first = !std::exchange(begun_, true);
  if (first && nvdec_ && (frame == nullptr || frame->format != AV_PIX_FMT_CUDA)) throw nvdec_->refusal();
  if (first && nvdec_ && is_interlaced(*frame)) throw NvdecRefusal("it is interlaced");
  return frame;
}

const AVFrame* FileDecoder::decode() {
  for (int failures = 0; failures < kMostFailuresInARow;) {
    if (!begun_ && nvdec_ && nvdec_->refused()) return nullptr;
    const int status = avcodec_receive_frame(codec_.get(), frame_.get());
    if (status >= 0) {
      if (is_damaged(*frame_)) ++damaged_frames_;
      crop_as_container_asks(*codec_, *frame_);
      return frame_.get();
    }
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (status == AVERROR_EOF || (status == AVERROR(EAGAIN) && draining_)) return nullptr;
    if (status == AVERROR(EAGAIN)) {
      feed_codec();
      failures = 0;
    } else {
      ++damaged_frames_;
      ++failures;
    }
  }
  read_failed_ = true;
  return nullptr;
}

// Sends the stream's next packet, or else the signal to give up the frames that are held back.
void FileDecoder::feed_codec() {
  for (int failures = 0; failures < kMostFailuresInARow;) {
    av_packet_unref(packet_.get());
    const int status = av_read_frame(input_.get(), packet_.get());
    if (status == AVERROR_EOF) break;
    read_failed_ = status < 0;
    if (read_failed_) {
      ++failures;
      continue;
    }
    if (const std::int64_t stamp = std::max(packet_->pts, packet_->dts); stamp != AV_NOPTS_VALUE) {
      const double end = static_cast<double>(stamp) + static_cast<double>(packet_->duration);
      furthest_packet_s_ =
          std::max(furthest_packet_s_, end * av_q2d(input_->streams[packet_->stream_index]->time_base));
    }
    last_packet_broken_ = (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (packet_->stream_index != stream_->index || packet_->size == 0) continue;
    given_.push_back(shared_packet(*packet_));
    if (avcodec_send_packet(codec_.get(), packet_.get()) < 0) ++damaged_frames_;
    return;
  }
  draining_ = true;
  avcodec_send_packet(codec_.get(), nullptr);
}

bool FileDecoder::ended_early() const {
  if (read_failed_ || last_packet_broken_) return true;
  if (input_->duration == AV_NOPTS_VALUE ||
      input_->duration_estimation_method != AVFMT_DURATION_FROM_STREAM) {
    return false;
  }
  // Some containers do not say how long their last frame lasts.
  const double slack_s = 0.1 + (stream_->avg_frame_rate.num > 0 ? 2 / av_q2d(stream_->avg_frame_rate) : 0);
  return furthest_packet_s_ + slack_s < static_cast<double>(input_->duration) / AV_TIME_BASE;
}

}  // namespace voxwatch
