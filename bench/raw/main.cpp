// voxwatch-raw-benchmark [CAMERAS [SECONDS]]
// Sends 8K frames from a grabber to an engine's pools, two processes on loopback, as fast as they go: over
// what UCX chooses, then over TCP. The ceiling is memcpy of the same frames, on a thread for each camera.
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <format>
#include <future>
#include <iostream>

#include "core/engine/network_status.h"
#include "core/files/scalars.h"
#include "core/raw/grabber.h"
#include "core/raw/raw_link.h"
#include "core/raw/supply.h"
#include "tests/support/cameras/loopback_socket.h"

namespace voxwatch {
namespace {

using Clock = std::chrono::steady_clock;

constexpr PictureFormat kFormat{{7680, 4320}};
constexpr int kPictures = 4;  // at each end, in turn, so that few of their bytes are in a cache

// Its frames cost nothing: only their ends are written.
class StampedSource final : public FrameSource {
 public:
  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    Picture picture = pool->take();
    if (std::ranges::find(filled_, picture.pixels.get()) == filled_.end()) {
      std::memset(picture.pixels.get(), 1, kFormat.bytes());
      filled_.push_back(picture.pixels.get());
    }
    picture.pixels.get()[0] = picture.pixels.get()[kFormat.bytes() - 1] = static_cast<std::byte>(frames_);
    return Frame{static_cast<double>(frames_++), std::move(picture)};
  }

 private:
  SourceInfo info_{.format = kFormat};
  std::vector<const std::byte*> filled_;
  int frames_ = 0;
};

// Keeps the last few pictures, as an engine's queue does.
class Receiver {
 public:
  explicit Receiver(FrameSource& source) : source_(&source) {}

  void operator()() {
    Picture& picture = held_[frames_ % held_.size()];
    picture = {};
    picture = source_->next(&pool_).value().picture;
    const auto stamp = static_cast<std::byte>(frames_++);
    if (picture.pixels.get()[0] != stamp || picture.pixels.get()[kFormat.bytes() - 1] != stamp)
      throw std::runtime_error("a frame came wrong");
  }

 private:
  FrameSource* source_;
  PicturePool pool_{kFormat, kPictures};
  std::array<Picture, kPictures> held_;
  std::size_t frames_ = 0;
};

// memcpy between as many pictures, in the same kinds of memory.
class Copier {
 public:
  Copier() {
    for (int i = 0; i < kPictures; ++i) {
      from_[i] = raw::allocate_for_sending(kFormat.bytes());
      to_[i] = allocate_pageable(kFormat.bytes());
      std::memset(from_[i].get(), 1, kFormat.bytes());
    }
  }

  void operator()() {
    const std::size_t turn = frames_++ % kPictures;
    std::memcpy(to_[turn].get(), from_[turn].get(), kFormat.bytes());
  }

 private:
  std::array<HostMemory, kPictures> from_, to_;
  std::size_t frames_ = 0;
};

// Of all the movers together, each on a thread of its own.
template <class Mover>
double frames_per_s(std::vector<Mover>& movers, double seconds) {
  for (Mover& move : movers) {
    for (int i = 0; i < 2 * kPictures; ++i) move();
  }
  std::vector<std::future<double>> rates;
  rates.reserve(movers.size());
  const Clock::time_point began = Clock::now();
  for (Mover& move : movers) {
    rates.push_back(std::async(std::launch::async, [&] {
      for (int frames = 1;; ++frames) {
        move();
        const double spent_s = std::chrono::duration<double>(Clock::now() - began).count();
        if (spent_s >= seconds) return frames / spent_s;
      }
    }));
  }
  double sum = 0;
  for (std::future<double>& rate : rates) sum += rate.get();
  return sum;
}

void measure(const Site& site, const Settings& settings, double seconds) {
  std::vector<Copier> copiers(site.cameras.size());
  const double ceiling = frames_per_s(copiers, seconds);
  copiers.clear();
  const auto link = make_raw_link(std::make_shared<const Site>(site), settings);
  const auto until = Clock::now() + std::chrono::seconds(60);
  const auto sources = link->open(false, [&](const std::string&) { return Clock::now() < until; });
  std::vector<Receiver> receivers;
  receivers.reserve(sources.size());
  for (const auto& source : sources) receivers.emplace_back(*source);
  const double rate = frames_per_s(receivers, seconds);
  constexpr double kGigabytes = kFormat.bytes() / 1e9;
  std::cout << std::format("| {} | {} | {:.0f} | {:.2f} | {:.2f} | {:.0f}% |\n",
                           link->status()->nodes.front().transport, sources.size(), rate, rate * kGigabytes,
                           ceiling * kGigabytes, 100 * rate / ceiling)
            << std::flush;
  link->end();
}

// This process never loads UCX, so it may fork.
pid_t in_process(const std::function<void()>& work) {
  const pid_t process = fork();
  if (process < 0) throw std::runtime_error("cannot fork");
  if (process > 0) return process;
  try {
    work();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    _exit(1);
  }
  _exit(0);
}

bool run(std::int64_t cameras, double seconds) {
  Site site;
  for (int i = 0; i < cameras; ++i)
    site.cameras.push_back({.name = std::to_string(i), .size = kFormat.size, .node = "grabber"});
  Settings settings;
  settings.network.insecure = true;
  settings.network.raw.nodes = "[grabber]";
  settings.network.raw.port = testing::LoopbackSocket().bind_to(0);
  const pid_t grabber = in_process([&] {
    run_grabber(
        site, settings, "grabber", {}, [](const std::string&) {},
        [](const SiteCamera&) { return std::make_unique<StampedSource>(); });
  });
  int status = 0;
  waitpid(in_process([&] { measure(site, settings, seconds); }), &status, 0);
  if (status != 0) kill(grabber, SIGKILL);
  waitpid(grabber, nullptr, 0);
  return status == 0;
}

}  // namespace
}  // namespace voxwatch

int main(int count, char** arguments) {
  const auto cameras = voxwatch::parse_whole(count > 1 ? arguments[1] : "1").value_or(0);
  const double seconds = voxwatch::parse_real(count > 2 ? arguments[2] : "3").value_or(0);
  if (count > 3 || cameras < 1 || cameras > 32 || seconds <= 0) {
    std::cerr << "usage: voxwatch-raw-benchmark [CAMERAS, from 1 to 32 [SECONDS]]\n";
    return 2;
  }
  std::cout << "| Transport | Cameras | Frames/s | GB/s | memcpy, GB/s | Share |\n|---|---|---|---|---|---|\n"
            << std::flush;
  const bool chosen = voxwatch::run(cameras, seconds);
  setenv("UCX_TLS", "tcp", 1);
  return voxwatch::run(cameras, seconds) && chosen ? 0 : 1;
}
