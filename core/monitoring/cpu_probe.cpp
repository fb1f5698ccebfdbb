#include "core/monitoring/cpu_probe.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>

#include "core/files/scalars.h"

namespace voxwatch {

CpuProbe::CpuProbe(std::filesystem::path proc) : proc_(std::move(proc)) {
  // The process's, as the calling thread may be pinned more narrowly. A failure leaves no core to read.
  sched_getaffinity(getpid(), sizeof allowed_, &allowed_);
}

void CpuProbe::read_into(SystemLoad& load) {
  constexpr double kLeastTicksPerCore = 40;  // a tick is 10 ms, so fewer would give coarse steps
  const Ticks now = read_ticks();
  if (!before_ || now.cores == 0 || now.cores != before_->cores) {
    before_ = now;
    percent_.reset();
  } else if (now.all - before_->all >= kLeastTicksPerCore * now.cores) {
    percent_ = std::clamp(100 * (now.busy - before_->busy) / (now.all - before_->all), 0.0, 100.0);
    before_ = now;
  }
  load.cpu_percent = percent_;
  load.process_bytes = read_resident_bytes();
}

CpuProbe::Ticks CpuProbe::read_ticks() const {
  Ticks ticks;
  std::ifstream file(proc_ / "stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    std::istringstream fields(line);
    std::string name;
    double user = 0, nice = 0, system = 0, idle = 0, io_wait = 0, irq = 0, soft_irq = 0, stolen = 0;
    if (!(fields >> name >> user >> nice >> system >> idle >> io_wait >> irq >> soft_irq >> stolen)) continue;
    const auto core = parse_whole(name.substr(3));
    if (!core || !CPU_ISSET(*core, &allowed_)) continue;
    const double busy = user + nice + system + irq + soft_irq + stolen;
    ticks = {ticks.busy + busy, ticks.all + busy + idle + io_wait, ticks.cores + 1};
  }
  return ticks;
}

std::optional<double> CpuProbe::read_resident_bytes() const {
  double mapped_pages = 0, resident_pages = 0;
  std::ifstream file(proc_ / "self/statm");
  if (!(file >> mapped_pages >> resident_pages)) return std::nullopt;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace voxwatch
