#include "core/raw/grabber.h"

#include <algorithm>
#include <bit>
#include <format>
#include <future>

#include "core/compute/backend.h"
#include "core/engine/inputs.h"
#include "core/files/words.h"
#include "core/raw/channel.h"
#include "core/raw/inlet_source.h"
#include "core/raw/raw_link.h"
#include "core/raw/supply.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace raw {
namespace {

constexpr milliseconds kMoment{100};
constexpr milliseconds kPauseBetweenCalls{250};
constexpr const char* kNoAnswer = "it does not answer";

// What a grabber's cameras share.
struct Grabber {
  const NetworkSettings& network;
  SourceOpener open;
  std::function<void(const std::string&)> tell;
  bool only_files = true;
  std::stop_source stop;
};

// One camera's way to the engine.
class Sender {
 public:
  Sender(const SiteCamera& camera, Grabber& grabber) : camera_(camera), grabber_(grabber) { open(); }

  void run() {
    const std::stop_callback wake(grabber_.stop.get_token(), [this] { bell_.ring(); });
    while (!stopped()) {
      std::string trouble;
      try {
        trouble = call();
      } catch (const InputError& error) {
        if (gives_up_) throw;
        trouble = error.what();
      } catch (const Broken& error) {
        trouble = welcomed_ ? std::string("it is lost: ") + error.what() : kNoAnswer;
      } catch (const std::runtime_error& error) {
        trouble = error.what();
      }
      if (stopped()) return;
      report("waits for the engine at " + raw_endpoint(grabber_.network) + " (" + trouble + ")");
      for (const auto until = Clock::now() + kPauseBetweenCalls; !stopped() && Clock::now() < until;)
        bell_.wait(kMoment);
    }
  }

 private:
  bool stopped() const { return grabber_.stop.stop_requested(); }

  void open() {
    supply_.reset();
    gives_up_ = true;
    std::unique_ptr<FrameSource> source = grabber_.open(camera_);
    if (!source->info().format) throw no_pictures_error(camera_);
    supply_.emplace(std::move(source), bell_);
    gives_up_ = false;
  }

  void report(const std::string& state) {
    if (std::exchange(state_, state) != state)
      grabber_.tell("camera " + in_quotes(camera_.name) + " " + state);
  }

  // Tells at each doubling.
  void count_refused(int more) {
    const auto before = std::exchange(refused_, refused_ + more);
    if (std::bit_width(refused_) == std::bit_width(before)) return;
    grabber_.tell(std::format("camera {} has dropped {} of the engine's messages as malformed",
                              in_quotes(camera_.name), refused_));
  }

  Hello hello() const {
    const SourceInfo& info = supply_->info();
    return {camera_.node,     camera_.name, static_cast<std::uint8_t>(info.kind),
            *info.format,     info.fps,     info.first_time_s,
            info.last_time_s, info.live};
  }

  // One connection, from start to end. Gives why it ended, unless that is thrown.
  std::string call() {
    welcomed_ = ended_ = false;
    const Route route = route_to_engine(grabber_.network);
    if (!context_ || route.options != options_) context_ = std::make_shared<Context>(route.options);
    options_ = route.options;
    Channel channel(context_, route);
    channel.send(hello());
    while (!stopped()) {
      while (const std::optional<Message> message = channel.receive()) {
        if (std::optional<std::string> why = hear(channel, *message)) return std::move(*why);
      }
      if (channel.offer()) channel.decline();
      if (welcomed_) pass_on(channel);
      channel.turn(kMoment, bell_);
      if (const int refused = channel.take_refused()) {
        if (!welcomed_) return "its messages cannot be read: are both the same version?";
        count_refused(refused);
      }
      if (channel.silence() > kMostSilence) return welcomed_ ? "it has fallen silent" : kNoAnswer;
    }
    return {};
  }

  // Gives a reason to hang up, if the message is one.
  std::optional<std::string> hear(Channel& channel, const Message& message) {
    if (const auto* ping = std::get_if<Ping>(&message); ping != nullptr && ping->wants_answer) {
      channel.send(Pong{read_clocks(), supply_->link()});
      report("goes to the engine over " + channel.transport());
    } else if (const auto* welcome = std::get_if<Welcome>(&message)) {
      if (supply_->start_at(welcome->first_frame)) {
        welcomed_ = true;
        return std::nullopt;
      }
      open();
      supply_->start_at(welcome->first_frame);
      return "its file is read again";
    } else if (const auto* refusal = std::get_if<Refusal>(&message)) {
      gives_up_ = refusal->lasting && grabber_.only_files;
      throw InputError("the engine refuses: " + refusal->why);
    } else if (std::holds_alternative<Goodbye>(message)) {
      if (grabber_.only_files) grabber_.stop.request_stop();
      return "its run is over";
    }
    return std::nullopt;
  }

  void pass_on(Channel& channel) {
    if (channel.moving() || ended_) return;
    std::optional<Supply::Item> item = supply_->take();
    const std::optional<End> end = item || supply_->info().live ? std::nullopt : supply_->end();
    for (const std::string& text : supply_->take_notices()) {
      grabber_.tell(text);
      channel.send(Notice{cut_to_fit(text)});
    }
    if (item) channel.send_frame(item->header, std::move(item->picture), supply_->pool());
    if (!end) return;
    if (!end->fault.empty()) grabber_.tell(end->fault);
    channel.send(*end);
    ended_ = true;
  }

  const SiteCamera& camera_;
  Grabber& grabber_;
  Bell bell_;
  std::optional<Supply> supply_;
  std::shared_ptr<Context> context_;
  UcxOptions options_;
  std::string state_;
  std::uint64_t refused_ = 0;
  bool welcomed_ = false, ended_ = false;  // of the present connection
  bool gives_up_ = false;                  // at the next InputError
};

SourceOpener site_sources(const Settings& settings, std::ptrdiff_t cameras) {
  const Decoding decoding{std::max(thread_count(settings) / static_cast<int>(cameras), 1)};
  return [decoding, &settings](SiteCamera camera) {
    camera.node.clear();  // it is this machine's
    return open_source(camera, decoding, &settings.live);
  };
}

}  // namespace
}  // namespace raw

void run_grabber(const Site& site, const Settings& settings, const std::string& name,
                 const std::stop_token& stop, const std::function<void(const std::string&)>& tell,
                 SourceOpener open) {
  std::vector<int> own = raw_cameras(site, settings.network);
  std::erase_if(own, [&](int index) { return site.cameras[index].node != name; });
  if (own.empty())
    throw InputError("no camera of the site has the grabber " + in_quotes(name) + " as its node");
  if (const std::string note = missing_adapter_note(settings.network.raw); !note.empty()) tell(note);
  ucp();  // before the cameras' threads, as it sets variables of the environment

  std::mutex telling;
  raw::Grabber grabber{.network = settings.network};
  grabber.open = open ? std::move(open) : raw::site_sources(settings, std::ssize(own));
  grabber.tell = [&](const std::string& text) {
    const std::scoped_lock lock(telling);
    tell(text);
  };
  grabber.only_files =
      std::ranges::none_of(own, [&](int index) { return is_live_source(site.cameras[index].source); });
  const std::stop_callback pass_on(stop, [&] { grabber.stop.request_stop(); });
  std::vector<std::future<void>> senders;
  senders.reserve(own.size());
  for (const int index : own) {
    senders.push_back(std::async(std::launch::async, [&, index] {
      try {
        raw::Sender(site.cameras[index], grabber).run();
      } catch (...) {
        grabber.stop.request_stop();
        throw;
      }
    }));
  }
  for (std::future<void>& sender : senders) sender.get();
}

}  // namespace voxwatch
