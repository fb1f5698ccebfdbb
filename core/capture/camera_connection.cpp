#include "core/capture/camera_connection.h"

extern "C" {
#include <libavdevice/version_major.h>
#include <libavutil/time.h>
}

#include <dlfcn.h>

#include <chrono>
#include <cstring>
#include <format>
#include <new>
#include <thread>

#include "core/files/words.h"

namespace voxwatch {
namespace {

// A camera may take longer to answer than it takes between two frames.
constexpr double kHandshakeS = 3;
constexpr int kMostFrameBytes = 256 << 20;

// FFmpeg's devices bring a score of libraries with them, which only a site with such a camera should load.
const AVInputFormat* v4l2_format() {
  static const AVInputFormat* const format = []() -> const AVInputFormat* {
    void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_NOW);
    void* register_all = library != nullptr ? dlsym(library, "avdevice_register_all") : nullptr;
    if (register_all == nullptr) return nullptr;
    reinterpret_cast<void (*)()>(register_all)();
    return av_find_input_format("video4linux2");
  }();
  if (format == nullptr) throw ConnectionLost("FFmpeg's libavdevice, with V4L2, cannot be loaded");
  return format;
}

// RTP hands over these whole, and other codecs in pieces that share a stamp.
bool comes_whole(AVCodecID codec) {
  return codec == AV_CODEC_ID_MJPEG || codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9 ||
         codec == AV_CODEC_ID_AV1 || codec == AV_CODEC_ID_RAWVIDEO;
}

// A copy, as a device wants its buffer back.
void append(const AVPacket& piece, AVPacket& frame) {
  const int before = frame.size;
  if (piece.size > kMostFrameBytes - before) throw ConnectionLost("it sent a frame of over 256 MB");
  if (av_grow_packet(&frame, piece.size) < 0) throw std::bad_alloc();
  std::memcpy(frame.data + before, piece.data, piece.size);
  frame.flags |= piece.flags;
}

}  // namespace

double steady_now_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

CameraConnection::CameraConnection(const SiteCamera& camera, const LiveSettings& settings,
                                   std::stop_token stop)
    : protocol_(live_protocol(camera)), settings_(settings), stop_(std::move(stop)) {
  ffmpeg::silence_log();  // its lines hold the address, password and all
  allow(settings.stall_s + kHandshakeS);
  // Larger pictures pass through USB 2 at their full rate only as JPEG.
  const bool prefers_jpeg =
      protocol_ == LiveProtocol::kV4l2 && camera.size && camera.size->width * camera.size->height > 640 * 512;
  if (!prefers_jpeg || open(camera, "mjpeg") < 0) {
    if (const int status = open(camera, nullptr); status < 0) fail(status);
  }
  for (unsigned i = 0; i < input_->nb_streams && stream_ == nullptr; ++i) {
    if (input_->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO) stream_ = input_->streams[i];
  }
  if (stream_ == nullptr) throw ConnectionLost("its stream holds no video");
}

// A camera that is not told goodbye keeps the session, of which it has few.
CameraConnection::~CameraConnection() {
  stop_ = {};
  allow(0.1);
}

int CameraConnection::must_give_up(void* connection) {
  const auto& self = *static_cast<const CameraConnection*>(connection);
  return self.stop_.stop_requested() || steady_now_s() > self.give_up_at_s_ ? 1 : 0;
}

int CameraConnection::open(const SiteCamera& camera, const char* device_format) {
  const AVInputFormat* format =
      protocol_ == LiveProtocol::kV4l2
          ? v4l2_format()
          : av_find_input_format(protocol_ == LiveProtocol::kRtsp ? "rtsp" : "mpjpeg");
  AVFormatContext* input = avformat_alloc_context();
  if (input == nullptr) throw std::bad_alloc();
  input->interrupt_callback = {must_give_up, this};
  // FFmpeg's parser would hide when a frame's first piece came, and it makes up stamps that are missing.
  input->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;

  AVDictionary* options = nullptr;
  const auto set = [&](const char* key, const std::string& value) {
    av_dict_set(&options, key, value.c_str(), 0);
  };
  std::string address = camera.source;
  if (protocol_ == LiveProtocol::kV4l2) {
    input->flags |= AVFMT_FLAG_NONBLOCK;  // nothing else can end a wait for a device
    if (camera.size) set("video_size", std::format("{}x{}", camera.size->width, camera.size->height));
    if (camera.fps) set("framerate", std::format("{}", *camera.fps));
    if (device_format != nullptr) set("input_format", device_format);
  } else {
    address.replace(0, 4, lower_case(address.substr(0, 4)));
  }
  if (protocol_ == LiveProtocol::kRtsp) {
    const bool udp = settings_.rtsp_transport == RtspTransport::kUdp;
    set("protocol_whitelist", udp ? "tcp,rtp,udp" : "tcp");
    set("rtsp_transport", udp ? "udp" : "tcp");
    set("allowed_media_types", "video");
    set("timeout", std::format("{:.0f}", 2e6 * allowed_s_));  // the watchdog comes first
    if (udp) {
      set("rtsp_flags", "filter_src");
      set("buffer_size", std::to_string(8 << 20));  // a key frame comes in one burst
      input->max_delay = 50'000;                    // microseconds for which a missing packet is awaited
    }
  } else if (protocol_ == LiveProtocol::kHttpMjpeg) {
    set("protocol_whitelist", "http,tcp");
    set("http_proxy", "");  // the environment's proxy would get the password
    set("seekable", "0");
  }
  const int status = avformat_open_input(&input, address.c_str(), format, &options);
  av_dict_free(&options);
  input_.reset(input);
  return status;
}

void CameraConnection::allow(double wait_s) {
  allowed_s_ = wait_s;
  give_up_at_s_ = steady_now_s() + wait_s;
}

ReceivedFrame CameraConnection::read() {
  const bool whole = protocol_ != LiveProtocol::kRtsp || comes_whole(video().codec_id);
  std::optional<ReceivedFrame> done;
  while (!done) {
    read_piece();
    if (begun_ && piece_->pts != AV_NOPTS_VALUE && piece_->pts != begun_->packet->pts) done.swap(begun_);
    if (!begun_) {
      begun_.emplace(ffmpeg::new_packet(), stamps_of_piece());
      begun_->packet->pts = piece_->pts;
    }
    append(*piece_, *begun_->packet);
    av_packet_unref(piece_.get());
    if (whole) done.swap(begun_);
  }
  allow(settings_.stall_s);
  return std::move(*done);
}

void CameraConnection::read_piece() {
  while (must_give_up(this) == 0) {
    const int status = av_read_frame(input_.get(), piece_.get());
    if (status == AVERROR(EAGAIN)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      continue;
    }
    if (status < 0) fail(status);
    if (piece_->stream_index == stream_->index && piece_->size > 0) return;
    av_packet_unref(piece_.get());
  }
  fail(AVERROR_EXIT);
}

FrameStamps CameraConnection::stamps_of_piece() const {
  FrameStamps stamps{steady_now_s()};
  if (protocol_ == LiveProtocol::kHttpMjpeg || piece_->pts == AV_NOPTS_VALUE) return stamps;
  stamps.stamp_s = static_cast<double>(piece_->pts) * av_q2d(stream_->time_base);
  if (settings_.capture_time == CaptureTime::kArrival) return stamps;
  if (protocol_ == LiveProtocol::kV4l2) stamps.stated_s = stamps.stamp_s;  // drivers use the steady clock
  std::size_t bytes = 0;
  const std::uint8_t* report = av_packet_get_side_data(piece_.get(), AV_PKT_DATA_PRFT, &bytes);
  if (AVProducerReferenceTime stated{}; report != nullptr && bytes >= sizeof stated) {
    std::memcpy(&stated, report, sizeof stated);
    stamps.stated_s = stamps.arrival_s + static_cast<double>(stated.wallclock - av_gettime()) / 1e6;
  }
  return stamps;
}

void CameraConnection::fail(int status) const {
  if (steady_now_s() > give_up_at_s_)
    throw ConnectionLost(std::format("no frame came for {:g} s", allowed_s_));
  if (status == AVERROR_EOF) throw ConnectionLost("it closed the connection");
  if (status == AVERROR_HTTP_UNAUTHORIZED) throw ConnectionLost("it refuses the user or the password");
  if (status == AVERROR_HTTP_NOT_FOUND) throw ConnectionLost("it has no stream at that path");
  if (status == AVERROR_INVALIDDATA && protocol_ == LiveProtocol::kHttpMjpeg)
    throw ConnectionLost("what it sends is no MJPEG stream (multipart/x-mixed-replace)");
  throw ConnectionLost(ffmpeg::error_text(status));
}

}  // namespace voxwatch
