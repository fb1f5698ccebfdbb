#include "core/capture/live_address.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/files/words.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

constexpr double kMostOffsetS = 1;
constexpr std::size_t kLongestAddress = 1000;  // FFmpeg cuts longer ones short

[[noreturn]] void refuse(const SiteCamera& camera, const std::string& cause) {
  const std::string shown = shown_source(camera.source).substr(0, 200);
  if (camera.name.empty()) throw InputError(Place{shown}, cause);
  throw InputError(camera.source_place,
                   std::format("camera {}: {}: {}", in_quotes(camera.name), shown, cause));
}

void require_host(const SiteCamera& camera, std::string_view rest) {
  std::string_view host = rest.substr(0, rest.find_first_of("/?#"));
  host.remove_prefix(host.rfind('@') + 1);
  if (host.empty() || host.front() == ':') refuse(camera, "names no host");
  const std::size_t colon = host.find(':', host.starts_with('[') ? host.find(']') : 0);
  if (colon == std::string_view::npos) return;
  const std::string port(host.substr(colon + 1));
  if (port.empty() || port.size() > 5 || port.find_first_not_of("0123456789") != std::string::npos ||
      std::stoi(port) > 65535) {
    refuse(camera, "its port is no number up to 65535. In a password, write / ? # as %2F %3F %23");
  }
}

}  // namespace

LiveProtocol live_protocol(const SiteCamera& camera) {
  if (std::abs(camera.clock.offset_s) > kMostOffsetS) {
    refuse(camera, std::format("is dated by this machine's clock, so its offset must be within {:g} s. A "
                               "clock that was solved for files does not carry over",
                               kMostOffsetS));
  }
  const std::string& source = camera.source;
  const std::size_t mark = source.find("://");
  if (source.starts_with('/') || mark == std::string::npos) return LiveProtocol::kV4l2;
  const std::string scheme = lower_case(source.substr(0, mark));
  if (scheme != "rtsp" && scheme != "http")
    refuse(camera,
           "a live source must be rtsp://..., http://... with MJPEG, or a device such as /dev/video0");
  // A line break would begin a header of its own in the request.
  if (std::ranges::any_of(source, [](unsigned char letter) { return letter <= ' ' || letter == 0x7f; }))
    refuse(camera, "holds a space or a control character; write a space as %20");
  if (source.size() > kLongestAddress)
    refuse(camera, std::format("is longer than {} characters", kLongestAddress));
  require_host(camera, std::string_view(source).substr(mark + 3));
  return scheme == "rtsp" ? LiveProtocol::kRtsp : LiveProtocol::kHttpMjpeg;
}

}  // namespace voxwatch
