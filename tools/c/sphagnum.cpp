#include <fmt/format.h>
#include <sphagnum/sphagnum.h>

#include <algorithm>
#include <bit>
#include <sphagnum/built_in.hpp>
#include <sphagnum/simulation.hpp>
#include <utility>

using namespace sphagnum;

struct SphagnumSimulation {
  /// Until the host has a log. Only the first are kept, since it may never have one.
  std::vector<std::pair<LogLevel, std::string>> unheard;
  Log log;
  std::optional<Simulation> simulation;
};

struct SphagnumSnapshot {
  Snapshot snapshot;
};

namespace {

constexpr std::size_t most_unheard = 1000;

thread_local std::string last_message;

int fail(int status, const char* message) noexcept {
  try {
    last_message = message;
  } catch (const std::bad_alloc&) {
    // It is short enough to need no memory.
    last_message = "out of memory";
  }
  return status;
}

/// `work` returns a status, or nothing if all is well.
template <class Work>
int attempt(const Work& work) noexcept try {
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    return SPHAGNUM_OK;
  } else {
    return work();
  }
} catch (const InputError& error) {
  return fail(SPHAGNUM_BAD_INPUT, error.what());
} catch (const std::exception& error) {
  return fail(SPHAGNUM_FAILED, error.what());
} catch (...) {
  return fail(SPHAGNUM_FAILED, "a plugin has thrown something that is no std::exception");
}

template <class T>
T* not_null(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError({}, fmt::format("the argument '{}' is null", name));
  return pointer;
}

#define GIVEN(argument) not_null(argument, #argument)

template <class Work>
int attempt(SphagnumSimulation* simulation, const Work& work) noexcept {
  return attempt([&] { return work(*GIVEN(simulation)->simulation); });
}

template <class T>
std::vector<T> copy_in(const T* values, std::int64_t count, const char* name) {
  if (count < 0) throw InputError({}, fmt::format("the count of '{}' is below zero", name));
  if (count == 0) return {};
  return {not_null(values, name), values + count};
}

template <class T>
void copy_out(const std::vector<T>& values, T* target, std::int64_t count, const char* name) {
  if (count != std::ssize(values))
    throw InputError({}, fmt::format("'{}' must hold {} numbers, not {}", name, values.size(), count));
  if (count > 0) std::ranges::copy(values, not_null(target, name));
}

SimulationOptions read_options(const char* text) {
  if (text == nullptr) return {};
  using Type = ParameterType;
  const Options given(read_yaml({"options", text}),
                      {{.name = "parameters", .type = Type::map, .default_value = Setting{}},
                       {.name = "device", .type = Type::text, .optional = true},
                       {.name = "output_folder", .type = Type::text, .optional = true},
                       {.name = "overwrite", .type = Type::boolean, .default_value = yaml("false")},
                       {.name = "resume", .type = Type::boolean, .default_value = yaml("false")},
                       {.name = "checkpoint", .type = Type::text, .optional = true},
                       {.name = "accept_changes", .type = Type::boolean, .default_value = yaml("false")}},
                      {}, "a simulation");
  SimulationOptions options{.overwrite = given.boolean("overwrite"),
                            .accept_changes = given.boolean("accept_changes")};
  const Setting& parameters = given.setting("parameters");
  for (std::size_t k = 0; k < parameters.keys.size(); ++k) {
    const std::string& name = parameters.keys[k].value;
    options.parameters[name] = parameters.items[k].expect(Setting::Form::text, name).text.value;
  }
  if (given.has("device")) options.device.emplace(given.text("device").value);
  if (given.has("output_folder")) options.output_folder = given.text("output_folder").value;
  if (given.boolean("resume")) options.resume.emplace();
  if (given.has("checkpoint")) options.resume = given.text("checkpoint").value;
  return options;
}

template <class Scene>
SphagnumSimulation* make_simulation(const Scene& scene, const char* text) {
  auto handle = std::make_unique<SphagnumSimulation>();
  SimulationOptions options = read_options(text);
  options.log = [&self = *handle](LogLevel level, const std::string& message) {
    if (self.log) return self.log(level, message);
    if (self.unheard.size() == most_unheard)
      self.unheard.emplace_back(LogLevel::warning, "more messages came before there was a log, and are lost");
    if (self.unheard.size() < most_unheard) self.unheard.emplace_back(level, message);
  };
  handle->simulation.emplace(SPHAGNUM_PLUGINS(), scene, options);
  return handle.release();
}

}  // namespace

const char* sphagnum_version() {
  return version().data();
}  // NOLINT(bugprone-suspicious-stringview-data-usage)
const char* sphagnum_message() { return last_message.c_str(); }

int sphagnum_load_file(const char* path, const char* options, SphagnumSimulation** simulation) {
  return attempt([&] {
    *GIVEN(simulation) = nullptr;
    *simulation = make_simulation(std::filesystem::path(GIVEN(path)), options);
  });
}

int sphagnum_load_text(const char* name, const char* text, const char* options,
                       SphagnumSimulation** simulation) {
  return attempt([&] {
    *GIVEN(simulation) = nullptr;
    *simulation = make_simulation(Source{GIVEN(name), GIVEN(text)}, options);
  });
}

void sphagnum_destroy(SphagnumSimulation* simulation) { delete simulation; }

int sphagnum_on_log(SphagnumSimulation* simulation, void (*log)(int, const char*, void*), void* data) {
  return attempt([&] {
    GIVEN(simulation)->log = [call = GIVEN(log), data](LogLevel level, const std::string& message) {
      call(level == LogLevel::warning ? 1 : 0, message.c_str(), data);
    };
    for (const auto& [level, message] : std::exchange(simulation->unheard, {}))
      simulation->log(level, message);
  });
}

int sphagnum_start(SphagnumSimulation* simulation) {
  return attempt(simulation, [](Simulation& self) { self.start(); });
}

int sphagnum_step(SphagnumSimulation* simulation) {
  return attempt(simulation, [](Simulation& self) {
    return self.step() ? SPHAGNUM_OK : self.is_over() ? SPHAGNUM_AT_END : SPHAGNUM_CANCELLED;
  });
}

int sphagnum_advance_to(SphagnumSimulation* simulation, double time) {
  return attempt(simulation,
                 [&](Simulation& self) { return self.advance_to(time) ? SPHAGNUM_OK : SPHAGNUM_CANCELLED; });
}

int sphagnum_run(SphagnumSimulation* simulation) {
  return attempt(simulation, [](Simulation& self) { return self.run() ? SPHAGNUM_OK : SPHAGNUM_CANCELLED; });
}

int sphagnum_finish(SphagnumSimulation* simulation) {
  return attempt(simulation, [](Simulation& self) { self.finish(); });
}

void sphagnum_cancel(SphagnumSimulation* simulation) {
  if (simulation != nullptr) simulation->simulation->cancel();
}

int sphagnum_on_step(SphagnumSimulation* simulation, void (*callback)(SphagnumSimulation*, void*),
                     void* data) {
  return attempt(simulation, [&](Simulation& self) {
    self.on_step([simulation, call = GIVEN(callback), data](Simulation&) { call(simulation, data); });
  });
}

int sphagnum_time(SphagnumSimulation* simulation, double* time) {
  return attempt(simulation, [&](Simulation& self) { *GIVEN(time) = self.time(); });
}

int sphagnum_steps(SphagnumSimulation* simulation, int64_t* steps) {
  return attempt(simulation, [&](Simulation& self) { *GIVEN(steps) = self.steps(); });
}

int sphagnum_time_step(SphagnumSimulation* simulation, double* time_step) {
  return attempt(simulation, [&](Simulation& self) { *GIVEN(time_step) = self.time_step(); });
}

int sphagnum_count(SphagnumSimulation* simulation, const char* group, int64_t* count) {
  return attempt(simulation,
                 [&](Simulation& self) { *GIVEN(count) = static_cast<int64_t>(self.count(GIVEN(group))); });
}

int sphagnum_ids(SphagnumSimulation* simulation, const char* group, int64_t* ids, int64_t count) {
  return attempt(simulation, [&](Simulation& self) { copy_out(self.ids(GIVEN(group)), ids, count, "ids"); });
}

int sphagnum_components(SphagnumSimulation* simulation, const char* group, const char* field,
                        int64_t* components) {
  return attempt(simulation,
                 [&](Simulation& self) { *GIVEN(components) = self.components(GIVEN(group), GIVEN(field)); });
}

int sphagnum_read(SphagnumSimulation* simulation, const char* group, const char* field, const int64_t* ids,
                  int64_t id_count, double* values, int64_t value_count) {
  return attempt(simulation, [&](Simulation& self) {
    copy_out(ids == nullptr ? self.read(GIVEN(group), GIVEN(field))
                            : self.read(GIVEN(group), GIVEN(field), copy_in(ids, id_count, "ids")),
             values, value_count, "values");
  });
}

int sphagnum_write(SphagnumSimulation* simulation, const char* group, const char* field, const int64_t* ids,
                   int64_t id_count, const double* values, int64_t value_count) {
  return attempt(simulation, [&](Simulation& self) {
    const std::vector<double> rows = copy_in(values, value_count, "values");
    if (ids == nullptr) return self.write(GIVEN(group), GIVEN(field), rows);
    self.write(GIVEN(group), GIVEN(field), copy_in(ids, id_count, "ids"), rows);
  });
}

int sphagnum_add_particles(SphagnumSimulation* simulation, const char* group, const double* positions,
                           int64_t count, int64_t* ids) {
  return attempt(simulation, [&](Simulation& self) {
    const std::vector<Id> added =
        self.add_particles(GIVEN(group), copy_in(positions, count * self.world().dimensions, "positions"));
    if (ids != nullptr) std::ranges::copy(added, ids);
  });
}

int sphagnum_remove_particles(SphagnumSimulation* simulation, const char* group, const int64_t* ids,
                              int64_t count) {
  return attempt(simulation,
                 [&](Simulation& self) { self.remove_particles(GIVEN(group), copy_in(ids, count, "ids")); });
}

int sphagnum_parameter(SphagnumSimulation* simulation, const char* stage, const char* name, double* numbers,
                       int64_t count) {
  return attempt(simulation, [&](Simulation& self) {
    copy_out(self.parameter(GIVEN(stage), GIVEN(name)), numbers, count, "numbers");
  });
}

int sphagnum_set_parameter(SphagnumSimulation* simulation, const char* stage, const char* name,
                           const double* numbers, int64_t count) {
  return attempt(simulation, [&](Simulation& self) {
    self.set_parameter(GIVEN(stage), GIVEN(name), copy_in(numbers, count, "numbers"));
  });
}

int sphagnum_pose(SphagnumSimulation* simulation, const char* solid, SphagnumPose* pose) {
  return attempt(simulation, [&](Simulation& self) {
    *GIVEN(pose) = std::bit_cast<SphagnumPose>(self.pose(GIVEN(solid)));
  });
}

int sphagnum_set_motion(SphagnumSimulation* simulation, const char* solid, const SphagnumPose* pose) {
  return attempt(simulation,
                 [&](Simulation& self) { self.set_motion(GIVEN(solid), std::bit_cast<Pose>(*GIVEN(pose))); });
}

int sphagnum_force(SphagnumSimulation* simulation, const char* solid, SphagnumLoad* load) {
  return attempt(simulation, [&](Simulation& self) {
    *GIVEN(load) = std::bit_cast<SphagnumLoad>(self.force(GIVEN(solid)));
  });
}

int sphagnum_latest_row(SphagnumSimulation* simulation, const char* table, const char* column,
                        double* value) {
  return attempt(simulation, [&](Simulation& self) {
    const TableRow row = self.latest_row(GIVEN(table));
    const auto found = std::ranges::find(row, std::string(GIVEN(column)), &TableRow::value_type::first);
    if (found == row.end()) {
      std::string names;
      for (const auto& entry : row) names += (names.empty() ? "" : ", ") + entry.first;
      throw InputError({}, fmt::format("the table '{}' has no column '{}'; it has {}", table, column, names));
    }
    *GIVEN(value) = found->second;
  });
}

int sphagnum_snapshot(SphagnumSimulation* simulation, SphagnumSnapshot** snapshot) {
  return attempt(simulation, [&](Simulation& self) {
    *GIVEN(snapshot) = nullptr;
    *snapshot = new SphagnumSnapshot{self.snapshot()};
  });
}

int sphagnum_restore(SphagnumSimulation* simulation, const SphagnumSnapshot* snapshot) {
  return attempt(simulation, [&](Simulation& self) { self.restore(GIVEN(snapshot)->snapshot); });
}

void sphagnum_destroy_snapshot(SphagnumSnapshot* snapshot) { delete snapshot; }

int sphagnum_checkpoint(SphagnumSimulation* simulation) {
  return attempt(simulation, [](Simulation& self) { self.checkpoint(); });
}
