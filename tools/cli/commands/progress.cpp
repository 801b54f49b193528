#include "progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sphagnum/algorithm.hpp>
#include <sphagnum/elementwise.hpp>

#include "console.hpp"

namespace sphagnum::cli {
namespace {

std::string clock_time(double seconds) {
  const auto whole = std::llround(std::min(seconds, 1e9));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// The bar takes the room that the text leaves, since a line that wraps cannot be drawn over.
void draw_bar(double done, const std::string& text) {
  winsize terminal{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);
  const int columns = terminal.ws_col > 0 ? terminal.ws_col : 120;
  const int width = std::min(24, columns - static_cast<int>(text.size()) - 4);
  const auto filled = static_cast<int>(done * width);
  const std::string bar = width < 5 ? "" : fmt::format("[{:#<{}}{:-<{}}] ", "", filled, "", width - filled);
  write_to(stderr, fmt::format("\r{}{:.{}}\033[K", bar, text, columns - 1));
}

}  // namespace

Progress::Progress(const Simulation& simulation, const Request& request, const Ranks& ranks)
    : simulation_(simulation),
      request_(request),
      ranks_(ranks),
      has_bar_(!request.quiet && isatty(STDERR_FILENO) != 0),
      done_before_(fraction_done()),
      shown_{0, simulation.time(), simulation.steps()} {}

Progress::~Progress() {
  if (has_bar_) std::fputs("\r\033[K", stderr);
}

double Progress::elapsed_seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

double Progress::fraction_done() const {
  const World& world = simulation_.world();
  const double done = (simulation_.time() - world.start_time) / (world.end_time - world.start_time);
  return request_.steps
             ? std::max(done, static_cast<double>(simulation_.steps()) / static_cast<double>(*request_.steps))
             : done;
}

double Progress::greatest_speed() const {
  double greatest = 0;
  for (const Group* group : simulation_.groups()) {
    const Field* velocity = group->find("velocity");
    if (velocity == nullptr || velocity->declaration().type != FieldType::vector ||
        group->kind() == GroupKind::wall || group->size() == 0)
      continue;
    if (const auto& uniform = velocity->uniform()) {
      greatest = std::max(
          greatest, std::sqrt(std::inner_product(uniform->begin(), uniform->end(), uniform->begin(), 0.0)));
      continue;
    }
    const Array speeds =
        elementwise("length(velocity)", {{"velocity", velocity->values()}}, {.scalar = Scalar::float32});
    greatest = std::max<double>(greatest, reduce(speeds, Reduction::max).read<float>().at(0));
  }
  return ranks_.max(greatest);
}

bool Progress::is_due() const {
  if (request_.quiet || simulation_.steps() == shown_.steps) return false;
  const double elapsed = elapsed_seconds();
  // Lines grow rarer, so that the log of a week's run stays short.
  return elapsed - shown_.seconds >= (has_bar_ ? 0.25 : std::clamp(elapsed / 10, 2.0, 600.0));
}

void Progress::show() {
  const double done = fraction_done();
  const double mean_step =
      (simulation_.time() - shown_.time) / static_cast<double>(simulation_.steps() - shown_.steps);
  std::size_t lost = 0;
  for (const Group* group : simulation_.groups()) lost += group->lost;
  const std::string text =
      fmt::format("{:3.0f} %  {} left  t = {:.5g} s  step {}  dt = {:.2g} s  max speed {:.3g} m/s  lost {}",
                  100 * done, clock_time(elapsed_seconds() * (1 - done) / (done - done_before_)),
                  simulation_.time(), simulation_.steps(), mean_step, greatest_speed(), lost);
  shown_ = {elapsed_seconds(), simulation_.time(), simulation_.steps()};
  has_bar_ ? draw_bar(done, text) : request_.log(LogLevel::info, text);
}

}  // namespace sphagnum::cli
