#include "tests/support/cameras/rtsp_publisher.h"

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch::testing {

using namespace std::chrono_literals;

RtspPublisher::RtspPublisher(Publication publication)
    : publication_(std::move(publication)), thread_([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(50ms)) publish(stop);
      }) {}

// Until the connection fails.
void RtspPublisher::publish(std::stop_token stop) const {
  const auto& [address, clip, first_captured, delay, clock_error] = publication_;
  AVFormatContext* opened = nullptr;
  if (avformat_alloc_output_context2(&opened, nullptr, "rtsp", address.c_str()) < 0) return;
  const ffmpeg::OutputHandle output(opened);
  output->interrupt_callback = {
      [](void* token) { return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0; }, &stop};
  output->start_time_realtime = (first_captured + clock_error).time_since_epoch() / 1us;
  AVStream* stream = avformat_new_stream(output.get(), nullptr);
  avcodec_parameters_copy(stream->codecpar, clip.video.get());
  AVDictionary* options = nullptr;
  av_dict_set(&options, "rtsp_transport", "tcp", 0);
  int status = avformat_write_header(output.get(), &options);
  av_dict_free(&options);
  if (status < 0) return;

  const ffmpeg::PacketHandle packet = ffmpeg::new_packet();
  std::int64_t frame = (std::chrono::system_clock::now() - delay - first_captured) * kClipFps / 1s + 1;
  for (frame = std::max<std::int64_t>(frame, 0); status >= 0 && !stop.stop_requested(); ++frame) {
    std::this_thread::sleep_until(first_captured + delay + frame * 1'000'000us / kClipFps);
    av_packet_ref(packet.get(), clip.frames[frame % clip.frames.size()].get());
    packet->pts = packet->dts = av_rescale_q(frame, {1, kClipFps}, stream->time_base);
    status = av_write_frame(output.get(), packet.get());
    av_packet_unref(packet.get());
  }
  av_write_trailer(output.get());
}

}  // namespace voxwatch::testing
