// The engine is the real one, live, with nothing given up to hold its latency. The nodes speak the real
// protocol, but send motion that was worked out beforehand: no machine could draw so many 8K frames.
#include <format>
#include <list>
#include <map>
#include <thread>

#include "bench/network/trials.h"
#include "bench/workload.h"
#include "core/engine/network_status.h"
#include "core/network/keys.h"
#include "core/nodes/engine_clock.h"
#include "core/nodes/site_network.h"
#include "core/scoring/score.h"
#include "tests/support/free_port.h"

namespace voxwatch::bench {
namespace {

using Seconds = std::chrono::duration<double>;
constexpr int kCamerasOfNode = 10;
constexpr double kSettledS = 2;

void stand_in_for_node(const Simulation& simulation, const Site& site, const Settings& settings, int first) {
  Report report{.process = 1, .backend = "none", .protocol = "tcp"};
  std::vector<std::pair<double, FrameMotion>> frames;
  for (int camera = first; camera < std::min<int>(first + kCamerasOfNode, std::ssize(site.cameras));
       ++camera) {
    const auto packets = packets_of(simulation, settings, camera);
    report.duties.push_back(
        {camera, DutyState::kOpen, "", false, packets.front()->source_time_s, packets.back()->source_time_s});
    for (int frame = 0; frame < std::ssize(packets); ++frame) {
      frames.emplace_back(site.cameras[camera].clock.frame_time_s(packets[frame]->source_time_s),
                          FrameMotion{.process = report.process, .frame = frame, .packet = packets[frame]});
    }
  }
  std::ranges::sort(frames, {}, &std::pair<double, FrameMotion>::first);

  const std::string& name = site.cameras[first].node;
  const auto session = connect_to_engine(settings.network);
  const auto outbox = session->outbox(key_from_node(name), Urgency::kMotionAndTracks);
  EngineClock clock;
  std::atomic<std::uint64_t> run = 0, revision = 0;
  const auto subscription =
      session->subscribe(key_to_node(name), {[&](std::string_view, const Message& message) {
                           const auto kind = static_cast<NodeMessage>(message.kind);
                           if (kind == NodeMessage::kBeat)
                             clock.take(decode_beat(message.body), read_clocks());
                           if (kind != NodeMessage::kTerms) return;
                           const Terms terms = decode_terms(message.body);
                           run = terms.run;
                           revision = terms.revision;
                         }});
  auto next = frames.begin();
  for (WallClock::time_point reported; true;) {
    const std::optional<double> now_s = clock.site_time_s(run, WallClock::now());
    for (; next != frames.end() && next->first <= now_s; ++next) {
      next->second.run = run;
      outbox->send(encode(next->second));
    }
    if (WallClock::now() - reported >= Seconds(kReportPeriodS)) {
      reported = WallClock::now();
      for (DutyNews& news : report.duties) news.state = next == frames.end() ? DutyState::kEnded : news.state;
      report.run = run;
      report.revision = revision;
      report.clock = read_clocks();
      outbox->send(encode(report));
    }
    std::this_thread::sleep_for(Seconds(now_s && next != frames.end() ? next->first - *now_s : 0.005));
  }
}

struct Record {
  double until_s = 0;  // the last steps wait to hear that the cameras have ended
  int steps = 0;
  std::vector<double> fusion_ms, latency_ms;
  double first_wall_s = 0, last_wall_s = 0;
  std::int64_t frames = 0, dropped = 0, dropped_at_first = 0;
  std::map<std::uint32_t, Path> paths;

  void add(const Snapshot& step) {
    for (const TrackPoint& track : step.fusion.tracks)
      paths[track.id].push_back({step.fusion.time_s, track.position});
    if (step.fusion.time_s < kSettledS) return;
    if (fusion_ms.empty()) {
      first_wall_s = step.timing.wall_s;
      for (const CameraStatus& camera : step.cameras) dropped_at_first += camera.dropped;
    }
    if (step.fusion.time_s <= until_s) {
      last_wall_s = step.timing.wall_s;
      ++steps;
    }
    fusion_ms.push_back(step.timing.fusion_ms);
    latency_ms.push_back(step.timing.latency_ms);
    frames = dropped = 0;
    for (const CameraStatus& camera : step.cameras) {
      frames += camera.frames;
      dropped += camera.dropped;
    }
  }
};

}  // namespace

void time_fusion(int cameras, double seconds, const Settings& given) {
  Settings settings = given;
  settings.network.endpoint = testing::free_endpoint();
  settings.adaptive.dropping.enabled = settings.adaptive.priorities.enabled = false;
  Scenario scenario = standard_scenario({.duration_s = kSettledS + seconds});
  scenario.ring.stations = cameras / 2;
  const Simulation simulation(scenario);
  auto site = std::make_shared<Site>(simulation.site());
  for (int i = 0; i < std::ssize(site->cameras); ++i) {
    site->cameras[i].node = std::format("n{}", i / kCamerasOfNode);
    site->cameras[i].source = "its stand-in";
  }
  std::list<Forked> nodes;
  for (int first = 0; first < std::ssize(site->cameras); first += kCamerasOfNode)
    nodes.emplace_back([&] { stand_in_for_node(simulation, *site, settings, first); });

  Record record{kSettledS + seconds - 0.2};
  EngineOptions options{.live = true, .on_step = [&](const Snapshot& step) { record.add(step); }};
  open_site_network(site, settings, options);
  const auto engine = open_engine(site, settings, std::move(options));
  const std::clock_t used = std::clock();
  engine->start();
  engine->wait(kSettledS + seconds - 0.5);
  double bytes_per_s = 0;
  for (const NodeStatus& node : engine->network()->nodes) bytes_per_s += node.bytes_per_s;
  engine->wait(1e9);
  const double cores = static_cast<double>(std::clock() - used) / CLOCKS_PER_SEC / record.last_wall_s;

  std::vector<Path> tracks;
  tracks.reserve(record.paths.size());
  for (auto& [id, path] : record.paths) tracks.push_back(std::move(path));
  const Score score = score_tracks(tracks, simulation.truth(), {.from_s = kSettledS});
  const EngineDescription& run = engine->description();
  std::cout << std::format(
      "{} cameras on {} nodes, {} ({})\n"
      "sets/s {:.1f}; frames used {}, dropped {} of which {} at the start; {:.1f} MB/s; {:.1f} cores\n"
      "fusion ms: median {:.1f}, p99 {:.1f}; latency ms: median {:.1f}, p99 {:.1f}\n"
      "recall {:.4f}, false share {:.4f}, switches {}, mean error {:.4f} m\n",
      site->cameras.size(), nodes.size(), run.backend, run.backend_detail,
      (record.steps - 1) / (record.last_wall_s - record.first_wall_s), record.frames, record.dropped,
      record.dropped_at_first, bytes_per_s / 1e6, cores, percentile(record.fusion_ms, 0.5),
      percentile(record.fusion_ms, 0.99), percentile(record.latency_ms, 0.5),
      percentile(record.latency_ms, 0.99), score.recall, score.false_share, score.id_switches,
      score.mean_error_m.value_or(NAN));
}

}  // namespace voxwatch::bench
