#include "core/capture/live_source.h"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <algorithm>
#include <cmath>
#include <format>

#include "core/capture/camera_connection.h"
#include "core/capture/format_text.h"
#include "core/capture/live_decoder.h"
#include "core/files/words.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

constexpr double kMomentS = 0.05;
constexpr double kWaitForDepthS = 3;
constexpr double kWaitForKeyFrameS = 15;  // they may be ten seconds apart
constexpr std::size_t kMostUnusedPackets = 600;

bool has_same_shape(PictureSize a, PictureSize b) {
  constexpr double kRounding = 0.003;  // 854 x 480 passes for 16:9, and 1920 x 1088 does not
  return std::abs(static_cast<double>(a.width) * b.height / a.height / b.width - 1) <= kRounding;
}

class CameraSource final : public LiveSource {
 public:
  CameraSource(const SiteCamera& camera, const LiveSettings& settings, Decoding decoding)
      : protocol_(live_protocol(camera)),
        title_(camera.name.empty() ? shown_source(camera.source) : "camera " + in_quotes(camera.name)),
        lends_(decoding.lends),
        decoder_(decoding, camera.size),
        receiver_(camera, settings) {
    const std::optional<PictureFormat> first = first_format(camera.size ? kWaitForDepthS : kWaitForKeyFrameS);
    if (!first && !camera.size) {
      const std::string trouble = link().trouble;
      throw InputError(Place{title_}, "cannot be read: " + (trouble.empty() ? "no picture came" : trouble));
    }
    info_.format = {camera.size ? *camera.size : first->size, first ? first->bits : 8};
    info_.fps = camera.fps.value_or(0);
    info_.live = true;
    if (first ? decoder_.nvdec() != nullptr : protocol_ == LiveProtocol::kRtsp) info_.gpu = decoding.gpu;
    if (!info_.gpu) decoder_.keep_to_software();
    last_format_ = *info_.format;
    if (camera.clock.rate != 1) tell("is dated by this machine's clock, so its own clock's rate is not used");
    set_origin(Instant::clock::now());
  }

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    std::optional<Frame> frame;
    if (info_.gpu && left_gpu() && !host_pool_) move_to_host();
    const double began_s = steady_now_s();
    waited_s_ = 0;
    try {
      const AVFrame* decoded = interrupted() ? nullptr : decode();
      if (decoded != nullptr) frame = deliver(*decoded, host_pool_ ? *host_pool_ : *pool);
    } catch (const InputError& error) {
      set_unfit(error.what());
    } catch (const std::runtime_error& error) {
      if (!info_.gpu || host_pool_) throw;
      tell(std::string("is decoded in software from now on: ") + error.what());
      move_to_host();
    }
    add_decoding(steady_now_s() - began_s - waited_s_);
    frames_lost_ += decoder_.take_damaged();
    for (const std::string& text : receiver_.take_notices()) tell(text);
    if (const std::string why = decoder_.take_refusal(); !why.empty())
      tell("is decoded in software, as " + why);
    return frame;
  }

  Link link() const override {
    Link link = receiver_.link();
    link.frames_lost += frames_lost_;
    const std::scoped_lock lock(mutex_);
    if (link.trouble.empty() && !unfit_.empty()) link = {unfit_, true, link.frames_lost};
    return link;
  }

 private:
  std::optional<PictureFormat> first_format(double wait_s) {
    try {
      for (const double until_s = steady_now_s() + wait_s; steady_now_s() < until_s;) {
        if (const AVFrame* decoded = decode()) return format_of(*decoded, orientation_of(*decoded, {}));
        if (!receiver_.link().trouble.empty()) break;
      }
    } catch (const InputError& error) {
      set_unfit(error.what());
    }
    return std::nullopt;
  }

  // Takes one coded frame at most, so that the reader hears of trouble soon.
  const AVFrame* decode() {
    if (const AVFrame* decoded = decoder_.receive()) return decoded;
    const double asked_s = steady_now_s();
    std::optional<CodedFrame> coded = receiver_.take(kMomentS);
    waited_s_ = steady_now_s() - asked_s;
    if (!coded) return nullptr;
    if (std::exchange(skipping_, false)) coded->after_break = true;
    if (idle() || (coded->after_break && (coded->packet->flags & AV_PKT_FLAG_KEY) == 0)) {
      skipping_ = true;
      return nullptr;
    }
    if (coded->after_break || coded->video != video_ || packets_.size() > kMostUnusedPackets) break_packets();
    video_ = coded->video;
    packets_.push_back(coded->packet);
    decoder_.send(*coded);
    return decoder_.receive();
  }

  void move_to_host() {
    constexpr int kPictures = 5;
    decoder_.keep_to_software();
    host_pool_.emplace(*info_.format, kPictures);
  }

  // Another stream tells a recording to begin afresh, at a key frame.
  void break_packets() {
    packets_.clear();
    stream_.reset();
  }

  PictureFormat format_of(const AVFrame& decoded, Orientation orientation) const {
    const Nvdec* nvdec = decoder_.nvdec();
    return nvdec != nullptr ? nvdec->grey_format(decoded, orientation) : grey_format(decoded, orientation);
  }

  std::optional<Frame> deliver(const AVFrame& decoded, PicturePool& pool) {
    const Orientation orientation = orientation_of(decoded, {});
    const PictureFormat format = format_of(decoded, orientation);
    require_fit(format);
    const std::int64_t origin_us =
        std::chrono::duration_cast<std::chrono::microseconds>(origin().time_since_epoch()).count();
    const double time_s = static_cast<double>(decoded.pts - origin_us) / 1e6;
    if (time_s < 0) return std::nullopt;
    if (time_s <= last_time_s_) {
      ++frames_lost_;
      return std::nullopt;
    }
    last_time_s_ = time_s;
    Frame frame{time_s, picture_of(decoded, orientation, format == info_.format, pool)};
    // A recording must give back the pictures that were tracked, which scaled ones' packets would not.
    if (format != info_.format) {
      break_packets();
      return frame;
    }
    if (!stream_) {
      const std::shared_ptr<AVCodecParameters> video = copy_of(*video_);
      video->width = decoded.width;
      video->height = decoded.height;
      stream_ = std::make_shared<const CodedStream>(video, 1, 1'000'000, origin_us);
    }
    frame.coded = {stream_, std::exchange(packets_, {})};
    return frame;
  }

  void require_fit(PictureFormat format) {
    const PictureFormat wanted = *info_.format;
    const bool changed = std::exchange(last_format_, format) != format;
    if (!has_same_shape(format.size, wanted.size)) {
      throw InputError(std::format("its pictures are {} x {}, which is not the shape of its size, [{}, {}]",
                                   format.size.width, format.size.height, wanted.size.width,
                                   wanted.size.height));
    }
    set_unfit({});
    if (!changed) return;
    tell(format == wanted ? std::format("sends pictures of {} again", format_text(format))
                          : std::format("sends pictures of {}, which are scaled to {}", format_text(format),
                                        format_text(wanted)));
  }

  void set_unfit(const std::string& cause) {
    if (!cause.empty()) break_packets();
    const std::scoped_lock lock(mutex_);
    if (std::exchange(unfit_, cause) != cause && !cause.empty()) tell("is left out: " + cause);
  }

  Picture picture_of(const AVFrame& decoded, Orientation orientation, bool as_it_is, PicturePool& pool) {
    if (auto lent = as_it_is && lends_ && !info_.gpu ? picture_in_place(decoded, orientation) : std::nullopt)
      return *lent;
    Picture picture = pool.take();
    if (!picture.on_device) {
      converter_.convert(decoded, orientation, picture);
    } else if (as_it_is && decoder_.nvdec() != nullptr) {
      decoder_.nvdec()->convert(decoded, orientation, picture);
    } else {
      convert_on_host(decoded, orientation, picture);
    }
    return picture;
  }

  // The pool was laid out for NVDEC before the camera changed, or was first heard.
  void convert_on_host(const AVFrame& decoded, Orientation orientation, const Picture& on_device) {
    const ffmpeg::FrameHandle fetched = ffmpeg::new_frame();
    const bool on_gpu = decoded.format == AV_PIX_FMT_CUDA;
    if (const int status = on_gpu ? av_hwframe_transfer_data(fetched.get(), &decoded, 0) : 0; status < 0)
      throw std::runtime_error("fetching a picture from the GPU: " + ffmpeg::error_text(status));
    const Picture on_host{on_device.format, allocate_pageable(on_device.format.bytes())};
    converter_.convert(on_gpu ? *fetched : decoded, orientation, on_host);
    if (!uploads_) uploads_.emplace(*info_.gpu);
    uploads_->upload(on_host.view(), on_device.pixels.get());
  }

  void tell(const std::string& text) { notice(title_ + " " + text); }

  LiveProtocol protocol_;
  std::string title_;
  bool lends_;
  SourceInfo info_;
  LiveDecoder decoder_;
  GreyConverter converter_;
  std::optional<cuda::PictureStream> uploads_;
  std::optional<PicturePool> host_pool_;  // once its GPU has failed
  bool skipping_ = false;
  double waited_s_ = 0;
  PictureFormat last_format_;
  double last_time_s_ = -1;
  std::shared_ptr<const AVCodecParameters> video_;
  std::shared_ptr<const CodedStream> stream_;
  std::vector<std::shared_ptr<const AVPacket>> packets_;
  std::atomic<std::int64_t> frames_lost_ = 0;
  mutable std::mutex mutex_;
  std::string unfit_;  // under the mutex
  CameraReceiver receiver_;
};

}  // namespace

std::unique_ptr<LiveSource> open_live_source(const SiteCamera& camera, const LiveSettings& settings,
                                             Decoding decoding) {
  return std::make_unique<CameraSource>(camera, settings, decoding);
}

std::optional<Frame> await_frame(FrameSource& source, PicturePool* pool) {
  for (const double until_s = steady_now_s() + kWaitForKeyFrameS; steady_now_s() < until_s;) {
    std::optional<Frame> frame = source.next(pool);
    if (frame || !source.info().live || source.interrupted()) return frame;
  }
  const std::vector<std::string> notices = source.take_notices();
  throw InputError(notices.empty() ? "a live camera gives no key frame" : notices.back());
}

}  // namespace voxwatch
