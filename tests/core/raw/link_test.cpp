// An engine's link and a grabber in one process, with sources and peers that the tests script.
#include <algorithm>
#include <cstring>
#include <future>
#include <set>

#include "core/capture/live_source.h"
#include "core/engine/network_status.h"
#include "core/raw/channel.h"
#include "core/raw/grabber.h"
#include "core/raw/raw_link.h"
#include "tests/core/raw/rig.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

using namespace std::chrono_literals;

constexpr PictureFormat kFormat{{641, 479}, 12};
constexpr int kFrames = 20;

std::byte byte_of(int frame, std::size_t place) {
  return static_cast<std::byte>(place % 251 + frame);
}

bool is_frame(const Picture& picture, int frame) {
  for (std::size_t i = 0; i < kFormat.bytes(); ++i) {
    if (picture.pixels.get()[i] != byte_of(frame, i)) return false;
  }
  return true;
}

class CountingFile final : public FrameSource {
 public:
  explicit CountingFile(bool breaks) : breaks_(breaks) {}
  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    if (frame_ == kFrames && breaks_) throw InputError("north.mp4: is cut short");
    if (frame_ == kFrames) return std::nullopt;
    if (frame_ == 3) notice("frame 3 is damaged");
    const Picture picture = pool->take();
    for (std::size_t i = 0; i < kFormat.bytes(); ++i) picture.pixels.get()[i] = byte_of(frame_, i);
    return Frame{frame_++ / 30.0, picture};
  }

 private:
  SourceInfo info_{.format = kFormat, .fps = 30, .last_time_s = (kFrames - 1) / 30.0};
  bool breaks_;
  int frame_ = 0;
};

// A grabber that says whatever a test likes.
class Peer {
 public:
  explicit Peer(const Settings& settings)
      : route_(route_to_engine(settings.network)),
        channel(std::make_shared<raw::Context>(route_.options), route_) {}

  // Meanwhile it answers the engine's questions, by clocks that are ahead by so much.
  bool runs_until(const std::function<bool()>& holds, ClockReading ahead = {}) {
    for (const auto until = raw::Clock::now() + 60s; raw::Clock::now() < until; channel.turn(5ms, bell_)) {
      while (const auto message = channel.receive()) {
        const ClockReading now = read_clocks();
        if (const auto* ping = std::get_if<raw::Ping>(&*message); ping != nullptr && ping->wants_answer)
          channel.send(raw::Pong{{now.steady_ns + ahead.steady_ns, now.utc_ns + ahead.utc_ns}});
        if (const auto* why = std::get_if<raw::Refusal>(&*message)) refusal = why->why;
      }
      if (holds()) return true;
    }
    return false;
  }

 private:
  Route route_;
  raw::Bell bell_;

 public:
  raw::Channel channel;
  std::string refusal;
};

class RawLink : public OverEachTransport {
 protected:
  RawLink() {
    site_.cameras = {{.name = "here", .source = "here.mp4"},
                     {.name = "north", .source = "north.mp4", .size = kFormat.size, .node = "mast"}};
    settings_.network.insecure = true;
    settings_.network.raw.nodes = "[mast]";
    settings_.network.raw.port = free_port();
  }
  void TearDown() override {
    stop_.request_stop();
    if (grabber_.valid()) grabber_.wait();
    if (link_) link_->end();
    OverEachTransport::TearDown();
  }

  void listen() { link_ = make_raw_link(std::make_shared<const Site>(site_), settings_); }

  void open() {
    auto sources = link_->open(false, [](const std::string&) { return true; });
    EXPECT_FALSE(sources.at(0));
    source_ = std::move(sources.at(1));
  }

  void start_grabber(bool breaks = false) {
    stop_ = {};
    grabber_ = std::async(std::launch::async, [site = site_, this, breaks] {
      run_grabber(
          site, settings_, "mast", stop_.get_token(), [](const std::string&) {},
          [&](const SiteCamera&) { return std::make_unique<CountingFile>(breaks); });
    });
  }

  void expect_frames(int first, int end) {
    for (int i = first; i < end; ++i) {
      const std::optional<Frame> frame = source_->next(&pool_);
      ASSERT_TRUE(frame);
      EXPECT_EQ(frame->source_time_s, i / 30.0);
      EXPECT_TRUE(is_frame(frame->picture, i)) << i;
      EXPECT_TRUE(buffers_.contains(frame->picture.pixels.get()));
    }
  }

  NodeStatus node() const { return link_->status()->nodes.at(0); }
  static raw::Hello hello(bool live) {
    return {.node = "mast", .camera = "north", .format = kFormat, .live = live};
  }

  // From when the test's peer took the frame to when the engine says that it did.
  std::optional<double> error_of_time_s(ClockReading ahead);

  Site site_;
  Settings settings_;
  std::set<const std::byte*> buffers_;
  PicturePool pool_{kFormat, 3, [this](std::size_t bytes) {
                      HostMemory memory = allocate_pageable(bytes);
                      buffers_.insert(memory.get());
                      return memory;
                    }};
  std::shared_ptr<NodeLink> link_;
  std::unique_ptr<FrameSource> source_;
  std::stop_source stop_;
  std::future<void> grabber_;
};

INSTANTIATE_TEST_SUITE_P(Each, RawLink, ::testing::Bool(), transport_name);

TEST_P(RawLink, AFileComesWholeIntoThePoolAndItsGrabberThenEnds) {
  start_grabber();
  listen();
  open();
  EXPECT_EQ(source_->info().format, kFormat);
  EXPECT_EQ(source_->info().last_time_s, (kFrames - 1) / 30.0);
  expect_frames(0, kFrames);
  EXPECT_FALSE(source_->next(&pool_));
  EXPECT_EQ(std::ranges::count(source_->take_notices(), "grabber 'mast': frame 3 is damaged"), 1);
  EXPECT_EQ(node().state, NodeState::kConnected);
  EXPECT_EQ(node().transport, transport());
  EXPECT_EQ(node().cameras, std::vector<int>{1});
  EXPECT_TRUE(node().delay_ms && node().clock_offset_s);
  EXPECT_EQ(link_->status()->refused, 0);
  link_->end();
  grabber_.get();
}

TEST_P(RawLink, AGrabberThatReturnsGoesOnAtTheNextFrame) {
  listen();
  EXPECT_EQ(node().state, NodeState::kAwaited);
  start_grabber();
  open();
  expect_frames(0, 7);
  stop_.request_stop();
  grabber_.get();
  ASSERT_TRUE(eventually([&] { return node().state == NodeState::kLost; }));
  start_grabber();
  expect_frames(7, kFrames);
  EXPECT_FALSE(source_->next(&pool_));
}

TEST_P(RawLink, AFaultAtTheGrabberIsThrownAfterTheFramesBeforeIt) {
  listen();
  start_grabber(true);
  open();
  expect_frames(0, kFrames);
  EXPECT_EQ(refusal_of([&] { source_->next(&pool_); }), "grabber 'mast': north.mp4: is cut short");
}

TEST_P(RawLink, BothEndsAreToldOfPicturesOfAnotherSize) {
  start_grabber();
  site_.cameras[1].size = {640, 360};
  listen();
  EXPECT_TRUE(mentions(refusal_of([&] { open(); }), {"'north'", "641 x 479", "[640, 360]"}));
  EXPECT_TRUE(mentions(refusal_of([&] { grabber_.get(); }), {"refuses", "641 x 479"}));
}

TEST_P(RawLink, BadMessagesAreDroppedAndCountedAndGoodOnesStillCome) {
  listen();
  {
    Peer peer(settings_);
    const std::string good = raw::encode(hello(false));
    raw::Hello huge = hello(false);
    huge.format.size.width = 1 << 20;
    const std::vector<std::string> bad{"\x02" + good.substr(1),
                                       good.substr(0, good.size() - 1),
                                       good + "x",
                                       std::string("\x01\x00\x63", 3),
                                       raw::encode(huge),
                                       raw::encode(raw::Notice{std::string(5000, 'x')}),
                                       raw::encode(raw::FrameHeader{})};
    for (const std::string& bytes : bad) peer.channel.send_bytes(bytes);
    ASSERT_TRUE(peer.runs_until([&] { return link_->status()->refused == 7 && !peer.refusal.empty(); }));
    EXPECT_TRUE(mentions(peer.refusal, {"version"}));
    EXPECT_EQ(node().state, NodeState::kAwaited);
  }
  start_grabber();
  open();
  expect_frames(0, 2);
  EXPECT_EQ(link_->status()->refused, 7);
}

TEST_P(RawLink, AFrameThatIsTooLargeIsNeverFetched) {
  site_.cameras[1].source = "rtsp://127.0.0.1/north";
  listen();
  Peer peer(settings_);
  peer.channel.send(hello(true));
  ASSERT_TRUE(peer.runs_until([&] { return node().delay_ms.has_value(); }));
  peer.channel.send_frame({}, PicturePool({{2000, 2000}}, 1).take(), nullptr);
  EXPECT_TRUE(peer.runs_until([&] { return link_->status()->refused == 1 && !peer.channel.moving(); }));
}

TEST_P(RawLink, ASecondGrabberOfOneNameIsTurnedAway) {
  listen();
  start_grabber();
  open();
  Peer peer(settings_);
  peer.channel.send(hello(false));
  ASSERT_TRUE(peer.runs_until([&] { return !peer.refusal.empty(); }));
  EXPECT_EQ(peer.refusal, "another grabber 'mast' is connected");
  expect_frames(0, 2);
}

std::optional<double> RawLink::error_of_time_s(ClockReading ahead) {
  site_.cameras[1].source = "rtsp://127.0.0.1/north";
  listen();
  Peer peer(settings_);
  peer.channel.send(hello(true));
  EXPECT_TRUE(peer.runs_until([&] { return node().delay_ms.has_value(); }, ahead));
  open();
  auto& camera = dynamic_cast<LiveSource&>(*source_);
  camera.set_origin(raw::Clock::now() - 10s);
  const auto taken = raw::Clock::now();
  const double there_s =
      std::chrono::duration<double>(taken.time_since_epoch()).count() + ahead.steady_ns / 1e9;
  peer.channel.send_frame({0, there_s}, PicturePool(kFormat, 1).take(), nullptr);
  std::optional<Frame> frame;
  EXPECT_TRUE(peer.runs_until([&] { return (frame = camera.next(&pool_)) || camera.link().unfit; }, ahead));
  EXPECT_NEAR(node().clock_offset_s.value(), ahead.utc_ns / 1e9, 0.5);
  if (!frame) return std::nullopt;
  return frame->source_time_s - std::chrono::duration<double>(taken - camera.origin()).count();
}

TEST_P(RawLink, ACamerasTimesAreCorrectedForItsGrabbersClock) {
  EXPECT_NEAR(error_of_time_s({1'000'000'000'000, 3'000'000'000}).value(), 0, 0.5);
}

TEST_P(RawLink, WithPtpTheGrabbersClockIsBelieved) {
  settings_.network.ptp = true;
  EXPECT_NEAR(error_of_time_s({1'000'000'000'000, -3'000'000'000}).value(), -3, 0.5);
}

TEST_P(RawLink, FramesFromTheFutureAreLeftOut) {
  settings_.network.ptp = true;
  EXPECT_FALSE(error_of_time_s({0, 300'000'000'000}));
  EXPECT_TRUE(mentions(source_->take_notices().back(), {"future", "network.ptp"}));
}

TEST_P(RawLink, WhatAGrabberCannotDoIsRefusedByName) {
  const auto refusal = [&] { return refusal_of([&] { listen(); }); };
  const LoopbackSocket taken;
  settings_.network.raw.port = taken.bind_to(0);
  ::listen(taken.descriptor(), 1);
  EXPECT_TRUE(mentions(refusal(), {"taken", "network.raw.port"}));
  settings_.network.insecure = false;
  EXPECT_TRUE(mentions(refusal(), {"authentication", "network.insecure"}));
  settings_.network.raw.nodes = "[mast, masts]";
  EXPECT_TRUE(mentions(refusal(), {"'masts'", "did you mean 'mast'"}));
  site_.cameras[1].spare_nodes = {"shed"};
  EXPECT_TRUE(mentions(refusal(), {"'north'", "several nodes"}));
  site_.cameras[1] = {.name = "north", .source = "north.CSV", .node = "mast"};
  EXPECT_TRUE(mentions(refusal(), {"'north'", "table of detections"}));
}

TEST(RawRoute, UcxGetsOnlyTheEndpointsInterfaceAndItsAdapter) {
  const ScratchFolder classes;
  for (const char* file : {"infiniband/mlx5_0/ports/1/state", "infiniband/mlx5_1/ports/1/state",
                           "net/fast/device/infiniband/mlx5_1/name", "net/slow/mtu"})
    classes.write(file, "");
  RawSettings settings;
  const auto options = [&](const char* name) { return device_options(settings, name, classes.path()); };
  EXPECT_EQ(options("slow"), (UcxOptions{{"NET_DEVICES", "slow"}}));
  EXPECT_EQ(options("fast"), (UcxOptions{{"NET_DEVICES", "fast,mlx5_1:1"}}));
  settings = {.rdma_device = "mlx5_0", .gid_index = 3, .qp_depth = 128};
  EXPECT_EQ(options("lo"), (UcxOptions{{"NET_DEVICES", "lo"}}));
  const UcxOptions named = options("fast");
  EXPECT_EQ(named.at(0).second, "fast,mlx5_0:1");
  EXPECT_EQ(named.at(1), (UcxOptions::value_type{"IB_GID_INDEX", "3"}));
  EXPECT_EQ(named.at(2), (UcxOptions::value_type{"RC_VERBS_TX_QUEUE_LEN", "128"}));
  EXPECT_EQ(missing_adapter_note(settings, classes.path()), "");
  settings.rdma_device = "mlx5_7";
  EXPECT_EQ(options("slow"), (UcxOptions{{"NET_DEVICES", "slow"}}));
  EXPECT_TRUE(mentions(missing_adapter_note(settings, classes.path()), {"'mlx5_7'", "no such adapter"}));
}

}  // namespace
}  // namespace voxwatch::testing
