#include "core/remote/console_server.h"

#include <utility>

#include "core/remote/served_link.h"
#include "core/remote/ticker.h"

namespace voxwatch::remote {
namespace {

constexpr auto kStepInterval = std::chrono::milliseconds(25);  // about as often as a console draws
constexpr auto kPictureTick = std::chrono::milliseconds(15);
constexpr auto kIntroductionInterval = std::chrono::milliseconds(300);

}  // namespace

ConsoleServer::ConsoleServer(std::shared_ptr<ServedLink> link, Engine& engine, std::uint64_t run,
                             bool own_previews)
    : link_(std::move(link)),
      engine_(engine),
      run_(run),
      own_previews_(own_previews),
      introduction_(pack(introduce(engine.description(), run))),
      beats_(link_->session().outbox(key_of(kShowKey, kRunSubject), Urgency::kMotionAndTracks)),
      views_(link_->session(), run, engine.description().site->cameras.size()),
      audience_(run) {
  pass_on_inspection();
  const auto listen = [this](std::string_view key, void (ConsoleServer::*hear)(const Message&)) {
    Listener listener;
    listener.take = [this, hear](std::string_view, const Message& message) { (this->*hear)(message); };
    subscriptions_.push_back(link_->session().subscribe(key_of(key, "*"), std::move(listener)));
  };
  listen(kLookKey, &ConsoleServer::hear_look);
  if (link_->session().secured() || engine.description().settings.network.allow_changes)
    listen(kChangeKey, &ConsoleServer::hear_change);
  threads_.push_back(every(kBeatInterval, [this] { guarded(&ConsoleServer::beat); }));
  threads_.push_back(every(kStepInterval, [this] { guarded(&ConsoleServer::show_step); }));
  threads_.push_back(every(kPictureTick, [this] { guarded(&ConsoleServer::show_pictures); }));
}

ConsoleServer::~ConsoleServer() {
  subscriptions_.clear();
  threads_.clear();
  guarded(&ConsoleServer::show_step);
  guarded(&ConsoleServer::beat);
}

void ConsoleServer::inspect(const Inspection& inspection) {
  {
    const std::scoped_lock lock(mutex_);
    own_ = inspection;
  }
  pass_on_inspection();
}

std::vector<Event> ConsoleServer::take_events() {
  fetch_events();
  return events_.take();
}

void ConsoleServer::hear_look(const Message& message) {
  const Look look = unpack_look(message);
  if (look.run == run_ && look.region && look.region->camera >= engine_.description().site->cameras.size())
    throw std::out_of_range("there is no such camera");
  const std::scoped_lock lock(mutex_);
  audience_.hear(look, Clock::now());
}

void ConsoleServer::hear_change(const Message& message) {
  Change change = unpack_change(message);
  const std::scoped_lock lock(mutex_);
  audience_.hear(std::move(change));
}

// A change is confirmed in the same beat that shows its effect.
void ConsoleServer::beat() {
  const Clock::time_point now = Clock::now();
  std::unique_lock lock(mutex_);
  audience_.forget_the_silent(now);
  const std::vector<Change> changes = audience_.take_changes();
  const bool holder_has_left = holder_ && !audience_.holds(*holder_);
  lock.unlock();
  if (holder_has_left) obey({.held = false});
  for (const Change& change : changes) obey(change);
  pass_on_inspection();

  const Tuning tuning = engine_.tuning();
  if (tuning.settings != told_.settings || tuning.site != told_.site) ++revision_;
  told_ = tuning;
  Beat beat;
  lock.lock();
  beat.seats = audience_.seats();
  const Backlog backlog = audience_.backlog(revision_);
  lock.unlock();

  beat.run = run_;
  beat.state = engine_.state();  // before the events, so that an ended run lacks none
  beat.revision = revision_;
  const EngineDescription& first = engine_.description();
  if (backlog.lacks_revision)
    beat.edits = edits_between({std::make_shared<const Settings>(first.settings), first.site}, tuning);
  beat.load = engine_.load();
  link_->set_consoles(static_cast<int>(beat.seats.size()));
  beat.network = *link_->status();
  fetch_events();
  if (!beat.seats.empty()) {
    const std::scoped_lock news_lock(news_mutex_);
    beat.news = news_.since(backlog.events);
  }
  if (backlog.lacks_introduction && now >= next_introduction_) {
    next_introduction_ = now + kIntroductionInterval;
    beats_->send(introduction_);
  }
  beats_->send(pack(beat));
}

void ConsoleServer::obey(const Change& change) {
  // A live camera cannot be held.
  if (change.held && engine_.description().last_time_s) {
    engine_.set_paused(*change.held);
    holder_ = *change.held ? std::optional(change.console) : std::nullopt;
  }
  try {
    const Tuning before = engine_.tuning();
    const Tuning after = edited(before, change.edits);
    if (after.settings != before.settings) engine_.retune(*after.settings);
    if (after.site != before.site) engine_.revise(after.site);
  } catch (const std::exception& error) {
    link_->count_refused_change();
    tell(std::string("a console's change was refused: ") + error.what());
  }
}

void ConsoleServer::show_step() {
  std::unique_lock lock(mutex_);
  if (audience_.empty()) return;
  lock.unlock();
  if (const auto snapshot = engine_.newest()) views_.send_step(*snapshot, Clock::now());
}

void ConsoleServer::show_pictures() {
  const Clock::time_point now = Clock::now();
  if (now < next_pictures_) return;
  const std::chrono::duration<double> interval(1 / engine_.tuning().settings->network.preview_rate_hz);
  next_pictures_ =
      std::max(now - kPictureTick, next_pictures_) + std::chrono::duration_cast<Clock::duration>(interval);
  std::unique_lock lock(mutex_);
  if (!audience_.inspection(turn_++).previews) return;
  lock.unlock();
  if (const auto snapshot = engine_.newest()) views_.send_pictures(*snapshot, now);
  pass_on_inspection();
}

void ConsoleServer::pass_on_inspection() {
  const std::scoped_lock lock(mutex_);
  Inspection wanted = audience_.inspection(turn_);
  if (own_.track) wanted.track = own_.track;
  if (own_.crop) wanted.crop = own_.crop;
  wanted.previews = wanted.previews || (own_previews_ && own_.previews);
  if (passed_on_ && passed_on_->track == wanted.track && passed_on_->crop == wanted.crop &&
      passed_on_->previews == wanted.previews) {
    return;
  }
  passed_on_ = wanted;
  engine_.inspect(wanted);
}

void ConsoleServer::fetch_events() {
  const std::scoped_lock lock(news_mutex_);
  for (Event& event : engine_.take_events()) keep(std::move(event));
}

void ConsoleServer::keep(Event event) {
  news_.add(event);
  events_.add(std::move(event));
}

void ConsoleServer::tell(const std::string& notice) {
  const std::scoped_lock lock(news_mutex_);
  keep({EventKind::kNotice, notice});
}

// Tracking must outlive any trouble in showing it.
void ConsoleServer::guarded(void (ConsoleServer::*work)()) {
  try {
    (this->*work)();
  } catch (const std::exception& error) {
    if (!has_failed_.exchange(true))
      tell(std::string("consoles cannot be shown everything: ") + error.what());
  }
}

}  // namespace voxwatch::remote
