// An engine that passes every call on to another, so that one that adds a duty overrides only what that
// needs.
#pragma once

#include <utility>

#include "core/engine/engine.h"

namespace voxwatch {

class EngineWrapper : public Engine {
 public:
  const EngineDescription& description() const override { return inner().description(); }
  void start() override { inner().start(); }
  void set_paused(bool paused) override { inner().set_paused(paused); }
  void stop() override { inner().stop(); }
  bool wait(double timeout_s) override { return inner().wait(timeout_s); }
  void retune(const Settings& settings) override { inner().retune(settings); }
  void revise(std::shared_ptr<const Site> site) override { inner().revise(std::move(site)); }
  void inspect(const Inspection& inspection) override { inner().inspect(inspection); }
  void attach(std::shared_ptr<RunTap> tap) override { inner().attach(std::move(tap)); }
  EngineState state() const override { return inner().state(); }
  std::shared_ptr<const Snapshot> newest() const override { return inner().newest(); }
  SystemLoad load() const override { return inner().load(); }
  std::vector<Event> take_events() override { return inner().take_events(); }
  Tuning tuning() const override { return inner().tuning(); }
  std::shared_ptr<const NetworkStatus> network() const override { return inner().network(); }

 protected:
  // The derived class owns it, as it must go before the members that its threads use.
  virtual Engine& inner() const = 0;
};

}  // namespace voxwatch
