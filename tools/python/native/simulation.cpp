#include <chrono>
#include <mutex>
#include <sphagnum/built_in.hpp>
#include <sphagnum/simulation.hpp>
#include <sphagnum/solids.hpp>

#include "bindings.hpp"
#include "messages.hpp"
#include "without_gil.hpp"

namespace sphagnum::python {
namespace {

/// A simulation that works with the GIL released. Python code runs only between steps, so nothing that it
/// raises can break one.
class Host {
 public:
  class Turn {
   public:
    explicit Turn(Host& host) {
      refuse_at_exit();
      release_.emplace();
      lock_ = std::unique_lock(host.use_, std::try_to_lock);
      if (!lock_)
        throw Error("another thread is using this simulation; meanwhile only cancel() may be called");
    }

   private:
    std::optional<WithoutGil> release_;
    std::unique_lock<std::recursive_mutex> lock_;
  };

  void open(const std::string& name, const std::optional<std::string>& text,
            const std::map<std::string, std::string>& parameters, const std::string& device,
            const std::string& output_folder, bool overwrite, const std::optional<std::string>& resume,
            bool accept_changes) {
    const Turn turn(*this);
    const SimulationOptions options{.parameters = parameters,
                                    .device = Device(device),
                                    .output_folder = output_folder,
                                    .overwrite = overwrite,
                                    .resume = resume,
                                    .accept_changes = accept_changes,
                                    .log = messages_.log()};
    if (text) {
      simulation_.emplace(all_plugins(), Source{name, *text}, options);
    } else {
      simulation_.emplace(all_plugins(), std::filesystem::path(name), options);
    }
    simulation_->on_step([this](Simulation&) { call_listener(); });
  }

  Simulation& simulation() {
    if (!simulation_) throw Error("the simulation is closed");
    return *simulation_;
  }

  /// A run that has written output gets its last output and its status first.
  void close() {
    std::optional<Simulation> closing;
    {
      const Turn turn(*this);
      if (stepping_calls_ > 0) throw Error("a callback cannot close its simulation; call cancel() there");
      // With the GIL, since `cancel` takes no turn.
      const py::gil_scoped_acquire acquire;
      closing.swap(simulation_);
    }
    const WithoutGil release;
    if (closing && closing->has_written())
      closing->finish(closing->time() >= closing->world().end_time ? "done" : "interrupted");
    closing.reset();
  }

  void cancel() {
    if (simulation_) simulation_->cancel();
  }

  py::list take_messages() { return messages_.take(); }

  void hear_each_step() {
    const Turn turn(*this);
    pause_ = {};
  }

  /// The listener is only borrowed, so that Python's collector can see every cycle.
  bool take_steps(const std::function<bool()>& steps, py::handle listener) {
    const Turn turn(*this);
    listener_ = listener;
    ++stepping_calls_;
    const auto leave = [](int* calls) { --*calls; };
    const std::unique_ptr<int, decltype(leave)> leaving(&stepping_calls_);
    return steps();
  }

 private:
  /// Running any Python code also lets the interpreter act on Ctrl-C.
  void call_listener() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_call_ < pause_) return;
    last_call_ = now;
    const py::handle listener = listener_;
    WithoutGil::call(listener);
    // A callback that tried to step has left its own.
    listener_ = listener;
  }

  std::recursive_mutex use_;
  Messages messages_;
  py::handle listener_;
  int stepping_calls_ = 0;
  /// Taking the GIL from a busy thread costs 5 ms, so it is done seldom.
  std::chrono::milliseconds pause_{200};
  std::chrono::steady_clock::time_point last_call_;
  std::optional<Simulation> simulation_;
};

/// Makes a function of a simulation a method of its Host.
template <class Result, class... Arguments>
auto in_turn(Result (*function)(Simulation&, Arguments...)) {
  return [function](Host& host, Arguments... arguments) {
    const Host::Turn turn(host);
    return function(host.simulation(), arguments...);
  };
}

using Name = const std::string&;
/// The contents of a NumPy array.
using Bytes = const std::string&;

template <class T>
std::vector<T> values_in(Bytes bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

std::tuple<int, double, std::vector<std::string>> world_of(Simulation& simulation) {
  std::vector<std::string> groups;
  for (const Group* group : simulation.groups()) groups.push_back(group->name());
  return {simulation.world().dimensions, simulation.world().end_time, groups};
}

/// Whether a field holds whole numbers, and the shape of one particle's value.
std::pair<bool, std::vector<int>> layout(Simulation& simulation, Name group, Name name) {
  // It refuses a field that is hidden.
  simulation.components(group, name);
  const Field& field = simulation.group(group).field(name);
  const FieldType type = field.declaration().type;
  std::vector<int> shape(type == FieldType::matrix   ? 2
                         : type == FieldType::vector ? 1
                                                     : 0,
                         simulation.world().dimensions);
  if (field.declaration().count > 1) shape.insert(shape.begin(), field.declaration().count);
  return {!is_real(field.scalar()), shape};
}

Rows read_field(Simulation& simulation, Name group, Name field, const std::optional<std::string>& ids) {
  return Rows(ids ? simulation.read(group, field, values_in<Id>(*ids)) : simulation.read(group, field));
}

void write_field(Simulation& simulation, Name group, Name field, const std::optional<std::string>& ids,
                 Bytes values) {
  if (ids) return simulation.write(group, field, values_in<Id>(*ids), values_in<double>(values));
  simulation.write(group, field, values_in<double>(values));
}

Rows add_particles(Simulation& simulation, Name group, Bytes positions,
                   const std::map<std::string, std::string>& fields) {
  std::map<std::string, std::vector<double>> values;
  for (const auto& [name, bytes] : fields) values[name] = values_in<double>(bytes);
  return Rows(simulation.add_particles(group, values_in<double>(positions), values));
}

/// The members of a Pose in their order, with a vector for each row of the rotation.
using PoseVectors = std::array<Vector, 9>;

PoseVectors pose_of(Simulation& simulation, Name solid) {
  const Pose pose = simulation.pose(solid);
  return {pose.pivot,    pose.center,       pose.rotation[0],      pose.rotation[1],         pose.rotation[2],
          pose.velocity, pose.acceleration, pose.angular_velocity, pose.angular_acceleration};
}

void set_motion(Simulation& simulation, Name solid, const PoseVectors& vectors) {
  simulation.set_motion(solid, {.pivot = vectors[0],
                                .center = vectors[1],
                                .rotation = {vectors[2], vectors[3], vectors[4]},
                                .velocity = vectors[5],
                                .acceleration = vectors[6],
                                .angular_velocity = vectors[7],
                                .angular_acceleration = vectors[8]});
}

std::array<Vector, 3> force_on(Simulation& simulation, Name solid) {
  const Load load = simulation.force(solid);
  return {load.force, load.torque, load.center};
}

auto statistics_of(Simulation& simulation) {
  const Statistics done = simulation.statistics();
  return std::tuple(done.rate_evaluations, done.list_builds, done.launches, done.step_seconds,
                    done.peak_device_bytes, done.stage_seconds);
}

}  // namespace

void bind_simulation(py::module_& module) {
  const py::class_<Snapshot> snapshot(module, "Snapshot", "A simulation's whole state, for restore().");
  snapshot.attr("__module__") = "sphagnum";
  py::class_<Host>(module, "Host")
      .def(py::init())
      .def("open", &Host::open)
      .def("close", &Host::close)
      .def("take_messages", &Host::take_messages)
      .def("hear_each_step", &Host::hear_each_step)
      .def("cancel", &Host::cancel)
      .def("step",
           [](Host& host, py::handle listener) {
             return host.take_steps([&] { return host.simulation().step(); }, listener);
           })
      .def("advance_to",
           [](Host& host, double time, py::handle listener) {
             return host.take_steps([&] { return host.simulation().advance_to(time); }, listener);
           })
      .def("run",
           [](Host& host, py::handle listener) {
             return host.take_steps([&] { return host.simulation().run(); }, listener);
           })
      .def("start", in_turn(+[](Simulation& self) { self.start(); }))
      .def("finish", in_turn(+[](Simulation& self, Name status) { self.finish(status); }))
      .def("time", in_turn(+[](Simulation& self) { return self.time(); }))
      .def("steps", in_turn(+[](Simulation& self) { return self.steps(); }))
      .def("time_step", in_turn(+[](Simulation& self) { return self.time_step(); }))
      .def("world", in_turn(world_of))
      .def("count", in_turn(+[](Simulation& self, Name group) { return self.count(group); }))
      .def("ids", in_turn(+[](Simulation& self, Name group) { return Rows(self.ids(group)); }))
      .def("fields", in_turn(+[](Simulation& self, Name group) { return self.fields(group); }))
      .def("layout", in_turn(layout))
      .def("read", in_turn(read_field))
      .def("write", in_turn(write_field))
      .def("add_particles", in_turn(add_particles))
      .def("remove_particles", in_turn(+[](Simulation& self, Name group, Bytes ids) {
             self.remove_particles(group, values_in<Id>(ids));
           }))
      .def("parameter",
           in_turn(+[](Simulation& self, Name stage, Name name) { return self.parameter(stage, name); }))
      .def("set_parameter",
           in_turn(+[](Simulation& self, Name stage, Name name, const std::vector<double>& numbers) {
             self.set_parameter(stage, name, numbers);
           }))
      .def("pose", in_turn(pose_of))
      .def("set_motion", in_turn(set_motion))
      .def("force", in_turn(force_on))
      .def("latest_row", in_turn(+[](Simulation& self, Name table) { return self.latest_row(table); }))
      .def("snapshot", in_turn(+[](Simulation& self) { return self.snapshot(); }))
      .def("restore", in_turn(+[](Simulation& self, const Snapshot& state) { self.restore(state); }))
      .def("checkpoint", in_turn(+[](Simulation& self) { self.checkpoint(); }))
      .def("statistics", in_turn(statistics_of))
      .def("summary", in_turn(+[](Simulation& self) { return self.summary(); }));
}

}  // namespace sphagnum::python
