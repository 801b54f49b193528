// Devices with small limits, and drivers with other habits. driver/other_driver.c plays them.
#include <fmt/format.h>

#include <csignal>
#include <sphagnum/kernel.hpp>

#include "device/driver_guard.hpp"
#include "tools/run/project.hpp"

namespace {

/// The start of a shell line that runs under the other driver.
std::string other_driver(std::string_view settings) {
  static const TemporaryFolder folder;
  if (!fs::exists(folder / "driver.so")) {
    const Outcome built = shell(
        folder.path(), fmt::format("cc -shared -fPIC -o driver.so '{}'",
                                   project_file("tests/tools/machines/driver/other_driver.c").string()));
    CAPTURE(built.output);
    REQUIRE(built.status == 0);
  }
  return fmt::format("LD_PRELOAD='{}' {} ", (folder / "driver.so").string(), settings);
}

/// Runs a hidden test case of this program in a process of its own.
void expect_case(const std::string& start, const char* name) {
  Project().expect(
      0, fmt::format("DRIVER_CASE=1 {}'{}' '{}'", start, fs::read_symlink("/proc/self/exe").string(), name));
}

/// Catch2 2 also runs hidden test cases under a filter that only excludes, such as `~`.
bool is_under_other_driver() { return std::getenv("DRIVER_CASE") != nullptr; }

std::size_t builds_in(const std::string& printed) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = printed.find("driver builds", at)) != std::string::npos; ++at) ++count;
  return count;
}

volatile std::sig_atomic_t signals_heard = 0;
void hear(int /*signal*/) { signals_heard = signals_heard + 1; }

auto handler_of(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler;
}

}  // namespace

TEST_CASE("A GPU's kernels give the baselines' results in small work-groups") {
  const std::string start = GENERATE(std::string("POCL_MAX_WORK_GROUP_SIZE=12 "),
                                     other_driver("DRIVER_KERNEL_WORK_GROUP=64 DRIVER_LOCAL_BYTES=4096"));
  CHECK_THAT(Project().expect(
                 0, fmt::format("POCL_DEVICES=basic {}sphagnum test '{}' --device cpu --form scalar", start,
                                project_file("tests/regression/bobbing_solids_2d.yaml").string())),
             says("1 of 1 passed"));
}

TEST_CASE("under small limits", "[.]") {
  if (!is_under_other_driver()) return;
  using namespace sphagnum;
  const Device device("cpu");
  CHECK(device.info().largest_buffer_bytes == 1'000'000);
  // Neither the pool's rounding nor room to grow may cost an array that fits.
  const std::size_t rows = 1'000'000 / 4 - Array::spare_rows;
  Array array(device, std::vector<int>(200'000, 7));
  array.resize(200'001 + 10'000);
  array.resize(rows);
  CHECK(array.read<int>(199'999, 1)[0] == 7);
  CHECK_THROWS_WITH(Array(device, Scalar::int32, rows + 1), says("takes at most 1000000 in one buffer"));

  const Kernel small(device, {{"small.cl", "kernel void small() {}"}}, "small");
  CHECK(small.group_size_up_to(256) == 32);
  CHECK_THROWS_WITH(small.launch(64, 64, {}), says("work-groups of 64") && says("at most 48"));
  const Kernel large(device, {{"large.cl", R"(kernel void large(global int* out) {
    local int all[1000];
    all[out[0]] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[1] = all[out[2]];
  })"}},
                     "large");
  CHECK(!large.runs_in_groups_of(1));
  CHECK_THROWS_WITH(large.launch(1, {{"out", array}}),
                    says("4000 bytes of local memory") && says("has 2048"));
  const Kernel wordy(device, {{"wordy.cl", "kernel void wordy(int a, long b, int c) {}"}}, "wordy");
  CHECK_THROWS_WITH(wordy.launch(1, {{"a", 0}, {"b", 0}, {"c", 0}}),
                    says("too many arguments") && says("at most 8 bytes") && says("it has 20 bytes"));
}

TEST_CASE("What passes a limit of the device names that limit") {
  expect_case(other_driver("DRIVER_BUFFER_BYTES=1000000 DRIVER_KERNEL_WORK_GROUP=48 DRIVER_LOCAL_BYTES=2048 "
                           "DRIVER_ARGUMENT_BYTES=8"),
              "under small limits");
}

TEST_CASE("Particles share their lists where their own would not fit one buffer") {
  const Project project;
  project.write("cloud.yaml", R"(
dimensions: 3
spacing: 1
groups: {dust: {kind: points, fill: [box: {min: 0, max: [20, 20, 20]}]}}
stages: [neighbors: {radius: 3.1, count: near}, totals]
)");
  const std::string line = "sphagnum run cloud.yaml --device cpu --form scalar";
  CHECK_THAT(project.expect(0, line), !says("share each list"));
  CHECK_THAT(project.expect(0, other_driver("DRIVER_BUFFER_BYTES=400000") + line),
             says("16 particles share each list"));
}

TEST_CASE("A result has the same bits whether or not its arrays fit the slab") {
  const Project project;
  const std::string line = "sphagnum run dam.yaml --device cpu --form scalar --set width=2 --out ";
  const std::string roomy = project.expect(0, other_driver("") + line + "roomy");
  const std::string tight = project.expect(0, other_driver("DRIVER_BUFFER_BYTES=400000") + line + "tight");
  // Kernels are built once more, with plain arguments.
  CHECK(builds_in(tight) > builds_in(roomy));
  project.expect(0, "diff -r --exclude run.json roomy tight");
}

TEST_CASE("A driver's rejection of a kernel's arguments is explained") {
  // The logs of Intel's compiler and of NVIDIA's.
  const char* log = GENERATE(
      "error: Total size of kernel arguments exceeds limit! Total arguments size: 2084, limit: 2048",
      "ptxas error   : Entry function evaluate uses too much parameter space (0x1200 bytes, 0x1100 max).");
  const std::string printed =
      Project().expect(1, other_driver(fmt::format("DRIVER_BUILD_LOG='{}'", log)) + "sphagnum run dam.yaml");
  CHECK_THAT(printed, says("too many arguments") && says("use fewer") && says(log));
}

TEST_CASE("Only PoCL's race for its cache makes a build be tried again") {
  const auto builds = [](const char* settings) {
    return builds_in(Project().expect(1, other_driver(settings) + "sphagnum run dam.yaml --device cpu"));
  };
  CHECK(builds("DRIVER_BUILD_LOG='Error(s) while linking: Cannot find symbol f'") == 1);
  CHECK(builds("DRIVER_BUILD_LOG='Compilation failed' DRIVER_PLATFORM=Other") == 1);
  Project().expect(
      0, other_driver("DRIVER_BUILD_LOG='Device pthread failed to build the program' DRIVER_FAILURES=3") +
             "sphagnum run dam.yaml --device cpu --steps 1");
}

TEST_CASE("under a driver that takes signals", "[.]") {
  if (!is_under_other_driver()) return;
  const std::array heard{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGRTMIN + 1};
  for (const int signal : heard) std::signal(signal, hear);
  std::signal(SIGPIPE, SIG_IGN);
  const auto on_fault = handler_of(SIGSEGV);
  const sphagnum::Kernel kernel(sphagnum::Device("cpu"), {{"idle.cl", "kernel void idle() {}"}}, "idle");
  kernel.launch(1, {});
  CHECK(signals_heard == 1);
  for (const int signal : heard) CHECK((handler_of(signal) == &hear));
  CHECK((handler_of(SIGPIPE) == SIG_IGN));
  CHECK((handler_of(SIGSEGV) == on_fault));
}

TEST_CASE("The host gets its signal handlers back from any driver, and a signal that came meanwhile") {
  expect_case(other_driver("DRIVER_TAKES_SIGNALS=1"), "under a driver that takes signals");
}

TEST_CASE("A handler that the host sets while a driver compiles stays") {
  {
    const sphagnum::DriverGuard guard;
    std::signal(SIGUSR2, hear);
  }
  CHECK((std::signal(SIGUSR2, SIG_DFL) == &hear));
}
