#include <chrono>
#include <sphagnum/built_in.hpp>
#include <sphagnum/internal/limits.hpp>
#include <sphagnum/services/estimates.hpp>
#include <sphagnum/services/reference.hpp>
#include <sphagnum/services/regression.hpp>

#include "bindings.hpp"
#include "messages.hpp"
#include "without_gil.hpp"

namespace sphagnum::python {
namespace {

using SceneParameters = std::map<std::string, std::string>;

/// What `listener` raises ends the test, and reaches the caller in place of a verdict.
py::tuple test_scene(Messages& messages, const std::string& scene, const SceneParameters& parameters,
                     const std::string& device, bool update, const std::string& differences,
                     py::handle listener) {
  std::exception_ptr raised;
  std::chrono::steady_clock::time_point last_call;
  const auto is_interrupted = [&] {
    // Taking the GIL from a busy thread costs 5 ms, so it is done seldom.
    const auto now = std::chrono::steady_clock::now();
    if (now - last_call < std::chrono::milliseconds(200)) return false;
    last_call = now;
    try {
      WithoutGil::call(listener);
    } catch (const py::error_already_set&) {
      raised = std::current_exception();
    }
    return raised != nullptr;
  };
  RegressionVerdict verdict;
  {
    refuse_at_exit();
    const WithoutGil release;
    const SimulationOptions options{
        .parameters = parameters, .device = Device(device), .log = messages.log()};
    verdict = run_regression_test(all_plugins(), scene, {options, update, differences, is_interrupted});
  }
  if (raised) std::rethrow_exception(raised);
  py::list lines;
  for (const std::string& line : verdict.lines) lines.append(py::bytes(line));
  return py::make_tuple(static_cast<int>(verdict.status), lines, verdict.seconds);
}

py::tuple estimate_scene(Messages& messages, const std::string& name, const std::optional<std::string>& text,
                         const SceneParameters& parameters, const std::string& device, bool trial) {
  std::vector<std::pair<std::string, std::size_t>> counts;
  SceneSizeEstimate size;
  std::optional<RunTimeEstimate> time;
  {
    refuse_at_exit();
    const WithoutGil release;
    const SimulationOptions options{
        .parameters = parameters, .device = Device(device), .log = messages.log()};
    const Registry registry = all_plugins();
    const std::string scene = text ? *text : read_source(name);
    Simulation simulation(registry, Source{name, scene}, options);
    for (const Group* group : simulation.groups()) counts.emplace_back(group->name(), group->total());
    size = estimate_scene_size(simulation);
    if (trial) time = estimate_run_time(std::move(simulation), registry, {name, scene}, options);
  }
  py::object timing = py::none();
  if (time && time->failure) {
    messages.log()(LogLevel::warning, (time->is_scaled ? "a coarser trial of this large scene failed: "
                                                       : "a trial of the first steps failed: ") +
                                          *time->failure);
  } else if (time) {
    timing = py::make_tuple(time->seconds, time->seconds_per_step, time->is_scaled);
  }
  return py::make_tuple(
      counts, py::make_tuple(size.memory_bytes, size.disk_bytes, size.time_step, size.steps), timing);
}

Registry described_plugins(Messages& messages, const std::vector<std::string>& files) {
  Registry registry = all_plugins();
  load_plugins_to_describe(files, registry, messages.log());
  return registry;
}

py::bytes schema_text(Messages& messages, const std::vector<std::string>& plugins) {
  return scene_json_schema(described_plugins(messages, plugins));
}

py::bytes reference_text(Messages& messages, const std::vector<std::string>& plugins,
                         const std::optional<std::string>& name, bool markdown) {
  const Registry registry = described_plugins(messages, plugins);
  return markdown ? scene_reference_markdown(registry)
         : name   ? scene_reference_entry(registry, *name)
                  : scene_reference_overview(registry);
}

}  // namespace

void bind_services(py::module_& module) {
  py::class_<Messages>(module, "Messages").def(py::init()).def("take", &Messages::take);
  module.def("test_scene", test_scene);
  module.def("estimate_scene", estimate_scene);
  module.def("schema_text", schema_text);
  module.def("reference_text", reference_text);
}

}  // namespace sphagnum::python
