#include <unistd.h>

#include <system_error>

#include "core/outlets/line_file.h"
#include "core/outlets/plans.h"

namespace voxwatch {
namespace {

template <class LineOf>
auto writing_lines(const std::shared_ptr<LineFile>& file, const LineOf& line_of) {
  return [=](Outlet& outlet, const std::stop_token& stop) {
    while (!outlet.finished() && !stop.stop_requested()) {
      const std::optional<Report> report = outlet.next(Outlet::Seconds(60));
      if (!report) continue;
      try {
        file->write(line_of(*report) + '\n', stop);
        outlet.count(&OutletStatus::sent);
        outlet.set_trouble("");
      } catch (const std::system_error& error) {
        outlet.count(&OutletStatus::failed);
        outlet.set_trouble(error.what());
      }
    }
  };
}

}  // namespace

OutletPlan log_plan(const AlertAction& action) {
  const bool to_errors = action.file.empty() || action.file == "-";
  const auto file =
      to_errors ? std::make_shared<LineFile>(STDERR_FILENO) : std::make_shared<LineFile>(action.file, "20");
  // A progress bar may stand on a terminal's last line.
  const std::string wipe = to_errors && isatty(STDERR_FILENO) == 1 ? "\r\x1b[K" : "";
  OutletPlan plan{
      .name = to_errors ? "log" : "log " + action.file, .critical_only = action.critical_only, .local = true};
  plan.work = writing_lines(file, [wipe](const Report& report) { return wipe + log_line(*report.alert); });
  return plan;
}

OutletPlan json_lines_plan(const std::string& file) {
  const auto lines = file == "-" ? std::make_shared<LineFile>(STDOUT_FILENO)
                                 : std::make_shared<LineFile>(file, R"({"type")");
  OutletPlan plan{.name = "json_lines " + file, .takes_steps = true, .local = true};
  plan.work = writing_lines(lines, [](const Report& report) { return json_of(report); });
  return plan;
}

}  // namespace voxwatch
