#include "app/cli/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <iostream>

namespace voxwatch::cli {
namespace {

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) == 1) {}

void ProgressBar::show(std::optional<double> share, const std::string& detail) {
  constexpr int kWidth = 20;
  if (!terminal_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(100);
  std::string line = detail;
  if (share) {
    const double done = std::clamp(*share, 0.0, 1.0);
    line = std::format("[{:<{}}] {:3.0f}%  {}", std::string(static_cast<std::size_t>(done * kWidth), '#'),
                       kWidth, done * 100, detail);
    if (done > 0.01 && elapsed_s() > 1)
      line += std::format(", {:.0f} s left", elapsed_s() * (1 - done) / done);
  }
  std::cerr << "\r" + line.substr(0, terminal_columns() - 1) + "\x1b[K";
  drawn_ = true;
}

void ProgressBar::say(const std::string& line) {
  clear();
  std::cerr << line << '\n';
}

void ProgressBar::clear() {
  if (drawn_) std::cerr << "\r\x1b[K";
  drawn_ = false;
}

double ProgressBar::elapsed_s() const {
  return std::chrono::duration<double>(Clock::now() - started_).count();
}

}  // namespace voxwatch::cli
