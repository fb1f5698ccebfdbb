// Turns Ctrl-C, SIGTERM and SIGHUP into a request, so that a command can finish its file.
#pragma once

namespace voxwatch::cli {

void catch_interruptions();
bool interrupted();

}  // namespace voxwatch::cli
