#include "tests/support/cameras/mjpeg_server.h"

#include <poll.h>

#include <array>

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch::testing {
namespace {

bool is_readable(int descriptor, int wait_ms) {
  pollfd wanted{descriptor, POLLIN};
  return poll(&wanted, 1, wait_ms) > 0;
}

void send_text(int client, const std::string& text) {
  send(client, text.data(), text.size(), MSG_NOSIGNAL);
}

}  // namespace

void MjpegServer::start() {
  listen(listener_.descriptor(), 8);
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (!is_readable(listener_.descriptor(), 20)) continue;
      const int client = accept4(listener_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
      serve(client, stop);
      close(client);
    }
  });
}

void MjpegServer::show(CodedClip clip) {
  const std::scoped_lock lock(mutex_);
  clip_ = std::move(clip);
}

void MjpegServer::answer(std::string reply) {
  const std::scoped_lock lock(mutex_);
  reply_ = std::move(reply);
}

std::string MjpegServer::last_request() const {
  const std::scoped_lock lock(mutex_);
  return request_;
}

void MjpegServer::serve(int client, const std::stop_token& stop) {
  std::array<char, 4096> request{};
  recv(client, request.data(), request.size() - 1, 0);
  std::unique_lock lock(mutex_);
  request_ = request.data();
  const std::string reply = reply_;
  lock.unlock();
  send_text(client, reply.empty()
                        ? "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n"
                        : reply);
  // The client says nothing more until it closes.
  for (std::size_t frame = 0;
       reply.empty() && !stop.stop_requested() && !is_readable(client, 1000 / kClipFps);)
    send_text(client, part(frame++));
}

std::string MjpegServer::part(std::size_t frame) const {
  const std::scoped_lock lock(mutex_);
  if (clip_.frames.empty()) return "";
  const AVPacket& jpeg = *clip_.frames[frame % clip_.frames.size()];
  return "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(jpeg.size) + "\r\n\r\n" +
         std::string(jpeg.data, jpeg.data + jpeg.size) + "\r\n";
}

}  // namespace voxwatch::testing
