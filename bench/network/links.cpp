// The latency is that from a finished packet in one process to the same packet in another: encoding,
// batching, compression, the transport and decoding. The peer is a bare TCP socket with the same encoding.
#include <netinet/tcp.h>

#include <format>
#include <mutex>
#include <thread>

#include "bench/network/trials.h"
#include "bench/workload.h"
#include "core/engine/play_clock.h"
#include "core/network/certificates.h"
#include "core/network/keys.h"
#include "core/nodes/messages.h"
#include "tests/support/free_port.h"

namespace voxwatch::bench {
namespace {

using Seconds = std::chrono::duration<double>;
constexpr double kWarmUpS = 2;

double now_s() {
  return Seconds(WallClock::now().time_since_epoch()).count();
}

// One second of the standard scene, over and over, each frame at its own time.
struct Traffic {
  Site site;
  std::vector<std::pair<double, std::shared_ptr<const MotionPacket>>> frames;
  double seconds = 0;

  void play(const std::function<void(Message)>& send) const {
    const WallClock::time_point began = WallClock::now();
    for (int second = 0; second < kWarmUpS + seconds; ++second) {
      for (const auto& [time_s, packet] : frames) {
        std::this_thread::sleep_until(began + Seconds(second + time_s));
        send(encode(FrameMotion{.frame = second, .next_time_s = now_s(), .packet = packet}));
      }
    }
  }
};

struct Tally {
  const Traffic& traffic;
  std::vector<double> latencies_ms;
  double bytes = 0, messages = 0;

  void take(std::string_view body) {
    const FrameMotion motion = decode_frame_motion(body, traffic.site);
    if (static_cast<double>(motion.frame) >= kWarmUpS)
      latencies_ms.push_back(1000 * (now_s() - motion.next_time_s.value_or(0)));
  }

  void print(const std::string& name) const {
    const double sent = std::ceil(traffic.seconds) * static_cast<double>(traffic.frames.size());
    std::cout << std::format("| {} | {:.3f} | {:.3f} | {:.3f} | {:.3f} | {:.2f}% |\n", name,
                             percentile(latencies_ms, 0.5), percentile(latencies_ms, 0.99),
                             percentile(latencies_ms, 1), bytes / messages * 30 / 1e6,
                             100 * (1 - static_cast<double>(latencies_ms.size()) / sent));
  }
};

void over_bare_socket(const Traffic& traffic) {
  const testing::LoopbackSocket listener;
  const sockaddr_in address{AF_INET, htons(listener.bind_to(0)), {htonl(INADDR_LOOPBACK)}};
  listen(listener.descriptor(), 1);
  const Forked sender([&] {
    const testing::LoopbackSocket out;
    const int on = 1;
    setsockopt(out.descriptor(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(out.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return;
    traffic.play([&](const Message& message) {
      const std::size_t size = message.body.size();
      send(out.descriptor(), &size, sizeof size, MSG_MORE);
      send(out.descriptor(), message.body.data(), size, 0);
    });
  });
  const int in = accept(listener.descriptor(), nullptr, nullptr);
  Tally tally{traffic};
  for (std::size_t size = 0; recv(in, &size, sizeof size, MSG_WAITALL) > 0; ++tally.messages) {
    std::string body(size, '\0');
    tally.bytes += static_cast<double>(recv(in, body.data(), size, MSG_WAITALL));
    tally.take(body);
  }
  close(in);
  tally.print("a bare TCP socket, uncompressed");
}

void over_zenoh(const Traffic& traffic, Transport transport, const std::filesystem::path& keys) {
  NetworkSettings settings{testing::free_endpoint(), transport, Fallback::kNone};
  const std::string key = key_from_node("a");
  Forked sender([&] {
    if (!keys.empty()) settings.certificate = keys / "node-a.pem";
    const auto session = connect_to_engine(settings);
    const auto answers = session->subscribe(key_to_node("a"), {[](std::string_view, const Message&) {}});
    const auto outbox = session->outbox(key, Urgency::kMotionAndTracks);
    traffic.play([&](Message message) { outbox->send(std::move(message)); });
  });
  if (!keys.empty()) settings.certificate = keys / "engine.pem";
  const auto session = listen_as_engine(settings, {"a"});
  const auto answers = session->outbox(key_to_node("a"), Urgency::kMotionAndTracks);
  const std::jthread beating([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(Seconds(kReportPeriodS)))
      answers->send(encode(Beat{}));
  });
  Tally tally{traffic};
  double shared = 0;
  auto subscription =
      session->subscribe(key, {[&](std::string_view, const Message& message) { tally.take(message.body); },
                               [&](const Receipt& receipt) {
                                 tally.bytes += static_cast<double>(receipt.bytes);
                                 tally.messages += static_cast<double>(receipt.messages);
                                 shared += receipt.shared_memory ? static_cast<double>(receipt.messages) : 0;
                               }});
  sender.wait();
  subscription.reset();
  tally.print(shared > 0 ? std::format("shared memory, for {:.0f}%", 100 * shared / tally.messages)
                         : session->transport());
}

}  // namespace

void time_links(double seconds) {
  const Simulation simulation(standard_scenario({.duration_s = 1}));
  Traffic traffic{simulation.site(), {}, seconds};
  for (int camera = 0; camera < std::ssize(traffic.site.cameras); ++camera) {
    for (auto& packet : packets_of(simulation, {}, camera))
      traffic.frames.emplace_back(traffic.site.cameras[camera].clock.frame_time_s(packet->source_time_s),
                                  packet);
  }
  std::ranges::sort(traffic.frames);
  const auto keys = std::filesystem::temp_directory_path() / std::format("voxwatch-benchmark-{}", getpid());
  make_certificates(keys, {"a"}, 1);
  std::cout
      << std::format("{} cameras on one link, {} blobs in the first frame\n\n", traffic.site.cameras.size(),
                     traffic.frames.front().second->blobs.size())
      << "| Transport | Median ms | p99 ms | Most ms | MB/s a camera | Lost |\n|---|---|---|---|---|---|\n";
  over_bare_socket(traffic);
  for (const Transport transport : {Transport::kSharedMemory, Transport::kTcp, Transport::kUdp})
    Forked([&] { over_zenoh(traffic, transport, {}); }).wait();
  for (const Transport transport : {Transport::kTcp, Transport::kUdp})
    Forked([&] { over_zenoh(traffic, transport, keys); }).wait();
  remove_all(keys);
}

}  // namespace voxwatch::bench
