#include "ui/models/stored_run.h"

#include <utility>

#include "core/recording/recording.h"

namespace voxwatch::ui {
namespace {

class StoredRun : public Engine {
 public:
  explicit StoredRun(EngineDescription description) : description_(std::move(description)) {}

  const EngineDescription& description() const override { return description_; }
  void start() override {}
  void set_paused(bool) override {}
  void stop() override {}
  bool wait(double) override { return true; }
  void retune(const Settings&) override {}
  void revise(std::shared_ptr<const Site>) override {}
  void inspect(const Inspection&) override {}
  void attach(std::shared_ptr<RunTap>) override {}
  EngineState state() const override { return EngineState::kFinished; }
  std::shared_ptr<const Snapshot> newest() const override { return nullptr; }
  SystemLoad load() const override { return {}; }
  std::vector<Event> take_events() override { return {}; }

 private:
  EngineDescription description_;
};

}  // namespace

std::optional<std::filesystem::path> recording_folder(const std::filesystem::path& path) {
  std::error_code error;
  if (!is_recording(path) && !std::filesystem::is_directory(path, error)) return std::nullopt;
  const std::filesystem::path whole = std::filesystem::canonical(
      std::filesystem::is_directory(path, error) ? path : std::filesystem::absolute(path).parent_path(),
      error);
  return error ? path : whole;
}

std::unique_ptr<Engine> open_stored_run(const std::filesystem::path& recording) {
  const Recording stored(recording);
  if (!stored.extent() && stored.ending() != Ending::kGrowing)
    stored.stored_part_of({});  // which throws, and says whether damage is the cause
  return std::make_unique<StoredRun>(stored.description());
}

}  // namespace voxwatch::ui
