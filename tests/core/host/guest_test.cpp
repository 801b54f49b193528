#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <clocale>
#include <csignal>
#include <future>
#include <thread>

#include "hosted_scenes.hpp"

using namespace sphagnum;

namespace {

/// Of each signal: its handler and its flags.
auto signal_handlers() {
  std::vector<std::pair<void (*)(int), int>> handlers;
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    // Setting even the default adds a flag of the C library's own.
    handlers.emplace_back(action.sa_handler, action.sa_flags & (SA_SIGINFO | SA_RESTART | SA_RESETHAND));
  }
  return handlers;
}

/// With a device of its own, and with all that writes files.
Simulation load_own_tank(const std::filesystem::path& folder) {
  const char* choice = std::getenv("SPHAGNUM_TEST_DEVICE");
  return {test_plugins(),
          Source{"scene.yaml", tank_scene("", "  - vtk: {every: 0.05}\n  - checkpoint: {every: 0.02}\n")},
          {.device = Device(choice != nullptr ? choice : ""), .output_folder = folder}};
}

std::string text_of_water(Simulation& tank) { return fmt::format("{}", fmt::join(water_of(tank), " ")); }

std::size_t entries_in(const char* folder) {
  return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(folder), {}));
}

}  // namespace

// The next test runs it in a process of its own, which has not yet met a driver.
TEST_CASE("fresh", "[.]") {
  std::signal(SIGINT, [](int) {});
  std::signal(SIGUSR2, SIG_IGN);
  const auto handlers = signal_handlers();
  REQUIRE(std::setlocale(LC_ALL, "C.UTF-8") != nullptr);
  const std::locale locale;
  Simulation tank = load_own_tank("out");
  tank.run();
  std::ofstream("water.txt") << text_of_water(tank);
  CHECK((signal_handlers() == handlers));
  CHECK(std::setlocale(LC_ALL, nullptr) == std::string("C.UTF-8"));
  CHECK((std::locale() == locale));
}

TEST_CASE(
    "Simulations in turn and on two threads give the bits of a fresh process, which they leave as it was") {
  const TemporaryFolder folder;
  const Outcome fresh = shell(
      folder.path(), std::filesystem::read_symlink("/proc/self/exe").string() + " fresh --out report.txt");
  CAPTURE(read_file(folder / "report.txt"));
  REQUIRE(fresh.status == 0);
  CHECK(fresh.output.empty());
  const std::string expected = read_file(folder / "water.txt");

  std::vector<std::future<std::string>> threads;
  for (const char* name : {"left", "right"}) {
    threads.push_back(std::async(std::launch::async, [&folder, name] {
      Simulation tank = load_own_tank(folder / name);
      tank.run();
      return text_of_water(tank);
    }));
  }
  for (auto& thread : threads) CHECK((thread.get() == expected));

  // These share a device, with each other and with a third that changes.
  Simulation first = load_scene(tank_scene("", "  - vtk: {every: 0.05}\n"));
  Simulation second = load_scene(tank_scene("", "  - vtk: {every: 0.05}\n"));
  Simulation beads = load_beads();
  while (first.step() && second.step()) {
    if (beads.step()) beads.add_particles("beads", {1000, 0});
  }
  CHECK((text_of_water(first) == expected));
  CHECK((text_of_water(second) == expected));
}

TEST_CASE("A hundred simulations leave no memory, file or thread behind") {
  const TemporaryFolder folder;
  const auto live = [&](int count) {
    for (int k = 0; k < count; ++k) {
      Simulation tank =
          load_scene(tank_scene("", "  - vtk\n"), {}, CodeForm::automatic, {.output_folder = folder.path()});
      tank.force("gate");
      tank.set_motion("gate", {.velocity = {-0.1}});
      tank.step();
      // Half of them are dropped in mid-run.
      if (k % 2 == 0) tank.finish();
    }
    test_device().finish();
    // The system lists a thread for a moment after it was joined.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const struct mallinfo2 heap = mallinfo2();
    return std::tuple(static_cast<double>(heap.uordblks + heap.hblkhd), entries_in("/proc/self/fd"),
                      entries_in("/proc/self/task"));
  };
  const auto [bytes, files, threads] = live(10);
  const auto [bytes_after, files_after, threads_after] = live(100);
  CHECK(bytes_after - bytes < 50'000);
  CHECK(files_after == files);
  // On a busy machine, the first count may still include a thread that was ending.
  CHECK(threads_after <= threads);
}
