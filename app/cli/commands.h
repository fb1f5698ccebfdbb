// The commands of `voxwatch`. Each has a source file of its own.
#pragma once

#include "app/cli/command_line.h"

namespace voxwatch::cli {

void add_console(CommandLine& line);
void add_track(CommandLine& line);
void add_listen(CommandLine& line);
void add_replay(CommandLine& line);
void add_export(CommandLine& line);
void add_detect(CommandLine& line);
void add_import(CommandLine& line);
void add_project(CommandLine& line);
void add_calibrate(CommandLine& line, char** argv);
void add_node(CommandLine& line);
void add_certificates(CommandLine& line);
void add_check(CommandLine& line);
void add_alerts(CommandLine& line);
void add_settings(CommandLine& line);
void add_simulate(CommandLine& line);
void add_score(CommandLine& line);
void add_bench(CommandLine& line);
void add_tune(CommandLine& line);
void add_doctor(CommandLine& line);

}  // namespace voxwatch::cli
