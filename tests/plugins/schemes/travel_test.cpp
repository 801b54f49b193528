// However a scheme moves its particles, the neighbour lists must stay right.
#include <cmath>

#include "own_plugins.hpp"

namespace {

/// Moves the particles with no word on how far.
class SilentScheme : public sphagnum::Scheme {
 public:
  SilentScheme(sphagnum::Context& context, const sphagnum::Options& /*options*/) : context_(context) {
    context.groups[0]->declare({.name = "velocity", .type = sphagnum::FieldType::vector});
  }
  void prepare() override {
    evaluation_ = &context_.evaluation(
        {.stage = "silent", .before = {{context_.groups, "i.position += dt * i.velocity"}}});
  }
  double time_step() const override { return 0.05; }
  void step(double step) override { evaluation_->run(context_.time, step); }

 private:
  sphagnum::Context& context_;
  sphagnum::Evaluation* evaluation_ = nullptr;
};

std::string shear_scene(const std::string& scheme) {
  return fmt::format(R"(dimensions: 2
spacing: 0.1
end_time: 1
groups:
  cloud:
    kind: points
    fill: [box: {{min: 0, max: [1, 1]}}]
    initial: {{velocity: [0.9 * sin(23 * y + x), 0.7 * cos(31 * x)]}}
stages: [{}, count]
)",
                     scheme);
}

constexpr const char* count_term =
    "name: count\nradius: 0.26\nfields: {near: {scratch: true}}\npair: i.near += 1";

/// Compares the counts of neighbours with those of all pairs, after each step.
void check_counts(sphagnum::Simulation& simulation, const std::function<void()>& between_steps = [] {}) {
  for (; simulation.step(); between_steps()) {
    const std::vector<double> places = simulation.read("cloud", "position");
    std::vector<double> counts(places.size() / 2, -1);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      for (std::size_t j = 0; j < counts.size(); ++j)
        counts[i] +=
            std::hypot(places[2 * i] - places[2 * j], places[2 * i + 1] - places[2 * j + 1]) < 0.26 ? 1 : 0;
    }
    REQUIRE(simulation.read("cloud", "near") == counts);
  }
  CHECK(simulation.statistics().list_builds > 3);
}

}  // namespace

TEST_CASE("Lists follow any moves of a scheme file") {
  const char* moves =
      GENERATE("each: i.position += dt * i.velocity",
               "each: i.position += dt * i.velocity * length(i.velocity) * exp(t)",
               "each: i.position = i.position - 0.1 * (i.position - vector(0.51, 0.47))",
               "repeat: {do: [each: i.position += dt * i.velocity, rates], at_most: 3}",
               "do: [each: i.velocity += dt * 9 * i.velocity, each: i.position += dt / 99 * i.velocity]");
  CAPTURE(moves);
  LoggedScene scene;
  sphagnum::Simulation simulation = load_with(
      scene, shear_scene("own: {time_step: 0.05}"),
      {fmt::format("scheme: own\nextends: integrate\nstep:\n  - {}\n  - rates", moves), count_term});
  check_counts(simulation);
}

TEST_CASE("Lists follow a velocity that a host raises between steps") {
  LoggedScene scene;
  sphagnum::Simulation simulation =
      load_with(scene, shear_scene("own: {time_step: 0.05}"),
                {"scheme: own\nextends: integrate\nstep: [each: i.position += dt / 99 * i.velocity, rates]",
                 count_term});
  check_counts(simulation, [&] {
    if (!simulation.is_over()) simulation.write("cloud", "velocity", {simulation.steps()}, {270, 130});
  });
}

TEST_CASE("Lists follow a C++ scheme that does not bound its travel") {
  sphagnum::Registry registry = test_plugins();
  registry.add(sphagnum::StageType{
      .name = "silent", .make = sphagnum::construct<SilentScheme>, .phase = sphagnum::Phase::scheme});
  registry.add(sphagnum::term_stage({"count.yaml", count_term}));
  LoggedScene scene;
  sphagnum::Simulation simulation = scene.load(shear_scene("silent"), registry);
  check_counts(simulation);
}
