#include "app/cli/commands.h"

int main(int argc, char** argv) {
  using namespace voxwatch::cli;
  return run_command_line(argc, argv, [argv](CommandLine& line) {
    add_console(line);
    add_track(line);
    add_listen(line);
    add_replay(line);
    add_export(line);
    add_detect(line);
    add_import(line);
    add_project(line);
    add_calibrate(line, argv);
    add_check(line);
    add_node(line);
    add_certificates(line);
    add_settings(line);
    add_alerts(line);
    add_simulate(line);
    add_score(line);
    add_bench(line);
    add_tune(line);
    add_doctor(line);
  });
}
