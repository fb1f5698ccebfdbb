#include "app/cli/interruption.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace voxwatch::cli {
namespace {

std::atomic<bool> requested = false;

}  // namespace

void catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = [](int) { requested = true; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  // Under nohup it is ignored, and must stay so.
  if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

bool interrupted() {
  return requested;
}

}  // namespace voxwatch::cli
