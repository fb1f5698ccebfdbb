// The public header's functions. No exception leaves them.
#include "voxwatch/voxwatch.h"

#include <algorithm>
#include <cstring>

#include "app/library/pushed_run.h"

struct VoxwatchRun : voxwatch::library::PushedRun {
  using PushedRun::PushedRun;
};

namespace {

using voxwatch::InputError;
using voxwatch::library::Callbacks;

// What the first header's options hold; a later one's are longer.
constexpr std::size_t kLeastOptionsBytes = offsetof(VoxwatchOptions, on_event) + sizeof(void*);

thread_local std::string last_error;

template <class Work>
int status_of(Work work) noexcept {
  try {
    work();
    return VOXWATCH_OK;
  } catch (const InputError& error) {
    last_error = error.what();
    return VOXWATCH_WRONG_INPUT;
  } catch (const std::exception& error) {
    last_error = error.what();
    return VOXWATCH_FAILED;
  }
}

template <class Thing>
Thing& given(Thing* thing, const std::string& name) {
  if (thing == nullptr) throw InputError(name + " is NULL");
  return *thing;
}

void require_outside_callbacks() {
  if (Callbacks::run_on_this_thread())
    throw InputError("a callback may not push, finish or close, as the engine is waiting for it");
}

// As this library knows them, whichever header the program was built with.
VoxwatchOptions known_options(const VoxwatchOptions& options) {
  constexpr std::size_t kMostBytes = 4096;
  if (options.size < kLeastOptionsBytes || options.size > kMostBytes)
    throw InputError("options.size must be sizeof(VoxwatchOptions)");
  VoxwatchOptions known{};
  const std::size_t shared = std::min(options.size, sizeof known);
  std::memcpy(&known, &options, shared);
  const auto* bytes = reinterpret_cast<const unsigned char*>(&options);
  if (std::any_of(bytes + shared, bytes + options.size, [](unsigned char byte) { return byte != 0; }))
    throw InputError("the options ask for more than Voxwatch " VOXWATCH_VERSION " knows of");
  return known;
}

}  // namespace

const char* voxwatch_version() {
  return VOXWATCH_VERSION;
}

const char* voxwatch_error() {
  return last_error.c_str();
}

int voxwatch_open(const VoxwatchOptions* options, VoxwatchRun** run) {
  return status_of([&] {
    given(run, "run") = nullptr;
    *run = new VoxwatchRun(known_options(given(options, "options")));
  });
}

const VoxwatchCamera* voxwatch_camera(const VoxwatchRun* run, int camera) {
  return run != nullptr ? run->camera(camera) : nullptr;
}

double voxwatch_now(const VoxwatchRun* run) {
  return run != nullptr ? run->now_s() : 0;
}

int voxwatch_push(VoxwatchRun* run, const VoxwatchFrame* frame) {
  return status_of([&] {
    require_outside_callbacks();
    given(run, "run").push(given(frame, "frame"));
  });
}

int voxwatch_end_camera(VoxwatchRun* run, int camera) {
  return status_of([&] { given(run, "run").end_camera(camera); });
}

int voxwatch_finish(VoxwatchRun* run) {
  return status_of([&] {
    require_outside_callbacks();
    given(run, "run").finish();
  });
}

void voxwatch_close(VoxwatchRun* run) {
  status_of([&] {
    require_outside_callbacks();
    delete run;
  });
}
