#include "progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace sphagnum::cli {
namespace {

constexpr int bar_width = 24;

std::string clock_time(double seconds) {
  const auto whole = std::llround(std::min(seconds, 1e9));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::Progress(const Simulation& simulation, std::optional<std::int64_t> last_step, Log log)
    : simulation_(simulation),
      last_step_(last_step),
      log_(std::move(log)),
      is_terminal_(isatty(STDERR_FILENO) != 0),
      done_before_(fraction_done()) {}

Progress::~Progress() {
  if (is_terminal_) std::fputs("\r\033[K", stderr);
}

double Progress::fraction_done() const {
  const World& world = simulation_.world();
  const double done = (simulation_.time() - world.start_time) / (world.end_time - world.start_time);
  return last_step_
             ? std::max(done, static_cast<double>(simulation_.steps()) / static_cast<double>(*last_step_))
             : done;
}

void Progress::update() {
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  // Lines grow rarer, so that the log of a week's run stays short.
  if (elapsed - shown_at_ < (is_terminal_ ? 0.1 : std::clamp(elapsed / 10, 2.0, 600.0))) return;
  shown_at_ = elapsed;
  const double done = fraction_done();
  const std::string state =
      fmt::format("{:3.0f} %  t = {:.5g} s  step {}  {} left", 100 * done, simulation_.time(),
                  simulation_.steps(), clock_time(elapsed * (1 - done) / (done - done_before_)));
  if (!is_terminal_) {
    log_(LogLevel::info, state);
    return;
  }
  const auto filled = static_cast<int>(done * bar_width);
  fmt::print(stderr, "\r[{:#<{}}{:-<{}}] {}\033[K", "", filled, "", bar_width - filled, state);
}

}  // namespace sphagnum::cli
