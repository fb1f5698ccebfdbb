// Lets consoles attach to an engine. It only reads what the engine has published, on threads of its own, so
// no console paces it. Changes are obeyed where the session is secured, as only the operator's certificate
// can then send them, and otherwise only with network.allow_changes. Any thread.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "core/engine/event_log.h"
#include "core/remote/audience.h"
#include "core/remote/news.h"
#include "core/remote/view_sender.h"

namespace voxwatch::remote {

class ServedLink;

class ConsoleServer {
 public:
  // The engine has `link` as its nodes, and must outlive this. `own_previews`: whether the run wants previews
  // with no console attached.
  ConsoleServer(std::shared_ptr<ServedLink> link, Engine& engine, std::uint64_t run, bool own_previews);
  // Says how the run stands, a last time.
  ~ConsoleServer();
  ConsoleServer(const ConsoleServer&) = delete;
  ConsoleServer& operator=(const ConsoleServer&) = delete;

  // These stand in for the engine's own. What this process inspects goes before what consoles do.
  void inspect(const Inspection& inspection);
  std::vector<Event> take_events();

 private:
  void hear_look(const Message& message);
  void hear_change(const Message& message);

  void beat();
  void obey(const Change& change);
  void show_step();
  void show_pictures();
  void pass_on_inspection();
  void fetch_events();
  void keep(Event event);
  void tell(const std::string& notice);
  void guarded(void (ConsoleServer::*work)());

  std::shared_ptr<ServedLink> link_;
  Engine& engine_;
  const std::uint64_t run_;
  const bool own_previews_;
  const Message introduction_;
  std::unique_ptr<Outbox> beats_;
  ViewSender views_;
  std::atomic<bool> has_failed_ = false;

  // The beat's own.
  Tuning told_;
  std::uint64_t revision_ = 0;
  std::optional<std::uint64_t> holder_;  // the console that holds the files
  Clock::time_point next_introduction_;
  // The pictures' own.
  Clock::time_point next_pictures_;

  std::mutex mutex_;
  Audience audience_;
  Inspection own_;
  std::optional<Inspection> passed_on_;
  std::size_t turn_ = 0;

  std::mutex news_mutex_;
  NewsWriter news_;
  EventLog events_{EventLog::kRoomForAlerts};

  std::vector<std::unique_ptr<Subscription>> subscriptions_;
  std::vector<std::jthread> threads_;
};

}  // namespace voxwatch::remote
