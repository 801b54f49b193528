// One of each thing that a library can add.
#include <cmath>
#include <numbers>
#include <sphagnum/kd_tree.hpp>
#include <sphagnum/plugin.hpp>

#include "embedded/pull.cl.hpp"

using namespace sphagnum;

namespace {

/// Points on the unit circle.
class Ring : public Shape {
 public:
  Ring(Context& /*context*/, const Options& options) : count_(options.integer("count")) {}
  double estimated_count() const override { return count_; }
  bool contains(const Vector& point) const override { return std::hypot(point[0], point[1]) < 1; }
  Particles fill() const override {
    Particles particles;
    for (int k = 0; k < count_; ++k) {
      const double angle = 2 * std::numbers::pi * k / count_;
      particles.positions.push_back({std::cos(angle), std::sin(angle), 0});
    }
    return particles;
  }

 private:
  int count_;
};

/// Moves particles at the rate `drift`, without inertia.
class Creep : public Scheme {
 public:
  Creep(Context& context, const Options& /*options*/)
      : context_(context),
        evaluation_(context.evaluation(
            {.stage = "creep", .after = {{context.groups, "i.position += dt * i.drift"}}})) {
    for (Group* group : context.groups)
      group->declare({.name = "drift", .type = FieldType::vector, .role = FieldRole::rate});
  }
  double time_step() const override { return 0.25; }
  void step(double step) override {
    evaluation_.run(context_.time - step, step);
    for (Group* group : context_.groups) group->position().edit();
  }

 private:
  Context& context_;
  Evaluation& evaluation_;
};

std::unique_ptr<Stage> make_pull(Context& context, const Options& options) {
  Term term{.name = "pull", .groups = context.select(options)};
  add_kernel(context, term, embedded::pull_cl, {"pull"});
  context.add_term(std::move(term));
  return std::make_unique<Stage>();
}

/// Writes the first particle's distance to the nearest other.
class Gap : public Stage {
 public:
  Gap(Context& context, const Options& options) : context_(context) {
    context.output.claim("gap.csv", options.where());
  }
  void start() override { table_.emplace(context_.output, "gap.csv", std::vector<std::string>{"gap"}); }
  void run() override {
    const Array& points = context_.groups[0]->position().values();
    const std::vector<double> distances = KdTree(points).nearest(points, 2).distances.read_converted();
    table_->add_row(context_.time, std::span(distances).subspan(1, 1));
  }

 private:
  Context& context_;
  std::optional<Table> table_;
};

struct OwnFailure : std::exception {
  const char* what() const noexcept override { return "a failure of the library's own type"; }
};

}  // namespace

SPHAGNUM_PLUGIN(registry) {
  registry.add(ShapeType{.name = "ring",
                         .parameters = {{.name = "count", .type = ParameterType::integer}},
                         .make = construct<Ring>});
  registry.add(StageType{.name = "creep", .make = construct<Creep>, .phase = Phase::scheme});
  registry.add(StageType{.name = "pull", .make = make_pull});
  registry.add(StageType{
      .name = "totals", .parameters = {every_parameter()}, .make = construct<Gap>, .phase = Phase::output});
  registry.add(StageType{.name = "fail", .make = [](Context&, const Options&) -> std::unique_ptr<Stage> {
                           throw OwnFailure();
                         }});
}
