#include "core/remote/remote_engine.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/remote/news.h"
#include "core/remote/shared_tuning.h"
#include "core/remote/step_message.h"
#include "core/remote/ticker.h"
#include "core/remote/view_receiver.h"

namespace voxwatch {
namespace {

using namespace remote;

// A console whose changes have not come through by then has no right to make them.
constexpr std::uint64_t kLooksToJudge = 6;
constexpr std::uint64_t kFirstLinkAlert = std::uint64_t{1} << 62U;  // far from the engine's own
constexpr std::size_t kMostEvents = 20'000;                         // that nobody has taken

std::optional<Region> region_of(const std::optional<CropRequest>& crop) {
  if (!crop) return std::nullopt;
  const auto within = [](int edge) { return std::clamp(edge, 0, kMaxPictureSide); };
  const auto [left, top, right, bottom] = crop->box;
  return Region{static_cast<std::uint16_t>(crop->camera),
                within(left),
                within(top),
                within(right),
                within(bottom),
                static_cast<std::uint16_t>(within(crop->most_side_px))};
}

class AttachedEngine final : public RemoteEngine {
 public:
  explicit AttachedEngine(const NetworkSettings& settings)
      : address_(settings.endpoint),
        session_(connect_to_engine(settings)),
        looks_(session_->outbox(key_of(kLookKey, std::to_string(name_)), Urgency::kMotionAndTracks)),
        changes_(session_->outbox(key_of(kChangeKey, std::to_string(name_)), Urgency::kMotionAndTracks)) {
    const auto listen = [this](std::string_view subject, void (AttachedEngine::*hear)(const Message&)) {
      Listener listener;
      listener.take = [this, hear](std::string_view, const Message& message) { (this->*hear)(message); };
      subscriptions_.push_back(session_->subscribe(key_of(kShowKey, subject), std::move(listener)));
    };
    listen(kRunSubject, &AttachedEngine::hear_run);
    listen(kStepsSubject, &AttachedEngine::hear_step);
    listen(kPicturesSubject, &AttachedEngine::hear_picture);
    ticker_ = every(kBeatInterval, [this] { speak(); });
  }

  ~AttachedEngine() override { stop(); }

  bool wait_until_attached() {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, kBeatInterval, [&] { return attached_; });
  }

  std::int64_t refused() const { return session_->refused(); }

  const EngineDescription& description() const override { return description_; }
  void start() override {}
  void attach(std::shared_ptr<RunTap> /*tap*/) override {}

  void stop() override {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(detached_, true)) return;
    looks_->send(pack(Look{.console = name_, .leaving = true}));
    changed_.notify_all();
  }

  bool wait(double timeout_s) override {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::duration<double>(std::min(timeout_s, 1e9)),
                             [&] { return detached_ || has_ended(); });
  }

  void set_paused(bool paused) override {
    const std::scoped_lock lock(mutex_);
    if (takes_changes()) tuning_->hold(paused);
  }

  void retune(const Settings& settings) override {
    const std::scoped_lock lock(mutex_);
    if (takes_changes()) tuning_->edit({std::make_shared<const Settings>(settings), nullptr});
  }

  void revise(std::shared_ptr<const Site> site) override {
    if (!std::ranges::equal(site->cameras, description_.site->cameras, {}, &SiteCamera::name,
                            &SiteCamera::name))
      throw std::invalid_argument("a running site cannot change its cameras");
    const std::scoped_lock lock(mutex_);
    if (takes_changes()) tuning_->edit({nullptr, std::move(site)});
  }

  void inspect(const Inspection& inspection) override {
    const std::scoped_lock lock(mutex_);
    inspection_ = inspection;
    view_.drop_unwanted(inspection);
  }

  EngineState state() const override {
    const std::scoped_lock lock(mutex_);
    return detached_ ? EngineState::kStopped : state_;
  }

  std::shared_ptr<const Snapshot> newest() const override {
    const std::scoped_lock lock(mutex_);
    return view_.newest(Clock::now());
  }

  SystemLoad load() const override {
    const std::scoped_lock lock(mutex_);
    return contact_ == Contact::kWhole ? load_ : SystemLoad{};
  }

  std::vector<Event> take_events() override {
    const std::scoped_lock lock(mutex_);
    return std::exchange(events_, {});
  }

  Tuning tuning() const override {
    const std::scoped_lock lock(mutex_);
    return tuning_->show();
  }

  std::shared_ptr<const NetworkStatus> network() const override {
    const std::scoped_lock lock(mutex_);
    return contact_ == Contact::kWhole ? network_ : nullptr;
  }

  Contact contact() const override {
    const std::scoped_lock lock(mutex_);
    return contact_;
  }

 private:
  bool has_ended() const { return state_ > EngineState::kPaused; }
  bool takes_changes() const { return description_.may_change && contact_ == Contact::kWhole && !detached_; }

  void speak() {
    const std::scoped_lock lock(mutex_);
    if (detached_ || contact_ == Contact::kSuperseded) return;
    if (attached_ && contact_ == Contact::kWhole && Clock::now() - heard_ > kSilence)
      lose_link(Contact::kLost);
    looks_->send(pack(Look{name_, run_, tuning_ ? tuning_->revision() : 0, news_.heard(), false,
                           inspection_.previews, inspection_.track, region_of(inspection_.crop)}));
    Change change = tuning_ ? tuning_->unconfirmed() : Change{};
    change.console = name_;
    change.run = run_;
    changes_->send(pack(change));
  }

  void hear_run(const Message& message) {
    if (message.kind != static_cast<std::uint8_t>(Kind::kIntroduction))
      return hear_beat(unpack_beat(message));
    std::unique_lock lock(mutex_);
    if (run_ != 0) return;
    lock.unlock();
    const Introduction introduction = unpack_introduction(message);
    EngineDescription description = described(introduction);
    description.address = address_;
    lock.lock();
    description_ = std::move(description);
    tuning_.emplace(description_);
    run_ = introduction.run;
  }

  void hear_beat(Beat beat) {
    const std::scoped_lock lock(mutex_);
    if (run_ == 0 || contact_ == Contact::kSuperseded || detached_) return;
    if (beat.run != run_) return begin_afresh();
    // An engine that does not hear this console shows it nothing.
    const auto seat = std::ranges::find(beat.seats, name_, &Seat::console);
    if (seat == beat.seats.end()) return;
    tuning_->hear(beat, *seat);
    for (Event& event : news_.take(beat.news, *description_.site)) keep(std::move(event));
    heard_ = Clock::now();
    state_ = beat.state;
    load_ = beat.load;
    beat.network.refused += session_->refused();
    network_ = std::make_shared<const NetworkStatus>(std::move(beat.network));
    if (contact_ == Contact::kLost) regain_link();
    follow_permission(*seat);
    const std::chrono::duration<double> patience(3 + 3 / rate_of_pictures());
    view_.drop_pictures_before(heard_ - std::chrono::duration_cast<Clock::duration>(patience));
    changed_.notify_all();
  }

  double rate_of_pictures() const { return tuning_->engines().settings->network.preview_rate_hz; }

  void follow_permission(const Seat& seat) {
    if (!seat.may_change && seat.looks < kLooksToJudge) return;
    if (attached_) {
      if (seat.may_change && !description_.may_change) lose_link(Contact::kSuperseded);
      return;
    }
    description_.may_change = seat.may_change;
    attached_ = tuning_->revision() != 0;
  }

  void begin_afresh() {
    if (attached_) {
      keep({EventKind::kNotice, "The engine at " + address_ + " has started again"});
      return lose_link(Contact::kSuperseded);
    }
    run_ = 0;
    tuning_.reset();
    news_ = {};
    view_ = {};
    events_.clear();
  }

  // The site of the run that it has been introduced to; null before that.
  std::pair<std::uint64_t, std::shared_ptr<const Site>> known_run() const {
    const std::scoped_lock lock(mutex_);
    return {run_, run_ != 0 ? description_.site : nullptr};
  }

  void hear_step(const Message& message) {
    const auto [run, site] = known_run();
    std::optional<Snapshot> step = site ? unpack_step(message, run, *site) : std::nullopt;
    const std::scoped_lock lock(mutex_);
    if (step && run == run_ && contact_ == Contact::kWhole) view_.take(std::move(*step), Clock::now());
  }

  void hear_picture(const Message& message) {
    const auto [run, site] = known_run();
    std::optional<Picture> picture = site ? unpack_picture(message, run, *site) : std::nullopt;
    const std::scoped_lock lock(mutex_);
    if (picture && run == run_) view_.take(std::move(*picture), inspection_, Clock::now());
  }

  // An engine that has ended falls silent, which is no surprise.
  void lose_link(Contact contact) {
    const bool was_whole = std::exchange(contact_, contact) == Contact::kWhole;
    if (tuning_->give_up_changes())
      keep({EventKind::kNotice, "The last change may not have reached the engine"});
    view_.go_blind(has_ended() ? CameraState::kEnded : CameraState::kLost);
    if (has_ended() || !was_whole || contact != Contact::kLost) return;
    ++losses_;
    alert_of_link(true, "The engine at " + address_ + " does not answer");
  }

  void regain_link() {
    contact_ = Contact::kWhole;
    alert_of_link(false, "The engine at " + address_ + " answers again");
  }

  void alert_of_link(bool open, const std::string& text) {
    const Alert alert{.id = kFirstLinkAlert + losses_,
                      .rule = AlertRule::kCameraLost,
                      .level = AlertLevel::kCritical,
                      .open = open,
                      .text = text,
                      .time = std::chrono::system_clock::now()};
    keep({EventKind::kAlert, text, alert});
  }

  void keep(Event event) {
    if (events_.size() < kMostEvents) events_.push_back(std::move(event));
  }

  const std::string address_;
  const std::uint64_t name_ = random_name();
  std::shared_ptr<Session> session_;
  std::unique_ptr<Outbox> looks_, changes_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  EngineDescription description_;  // fixed once it is attached
  std::uint64_t run_ = 0;
  bool attached_ = false, detached_ = false;
  Contact contact_ = Contact::kWhole;
  std::uint64_t losses_ = 0;
  Clock::time_point heard_;
  EngineState state_ = EngineState::kReady;
  SystemLoad load_;
  std::shared_ptr<const NetworkStatus> network_;
  Inspection inspection_;
  mutable std::optional<SharedTuning> tuning_;
  mutable ViewReceiver view_;
  NewsReader news_;
  std::vector<Event> events_;

  std::vector<std::unique_ptr<Subscription>> subscriptions_;
  std::jthread ticker_;
};

}  // namespace

std::unique_ptr<RemoteEngine> attach_to_engine(
    const NetworkSettings& settings, const std::function<bool(const std::string& what)>& keep_waiting) {
  auto engine = std::make_unique<AttachedEngine>(settings);
  const auto began = remote::Clock::now();
  while (!engine->wait_until_attached()) {
    std::string what = "the engine at " + settings.endpoint;
    if (engine->refused() > 0) {
      what += ", whose answer is not understood: it may be another version of Voxwatch";
    } else if (remote::Clock::now() - began > remote::kSilence) {
      what += ", which does not answer. It must run with network.serve, and ";
      what += settings.certificate.empty() ? "with no certificate" : "with a certificate of the same set";
    }
    if (keep_waiting && !keep_waiting(what)) throw InputError("gave up waiting for " + what);
  }
  return engine;
}

}  // namespace voxwatch
