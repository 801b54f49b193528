// The stage `average` at probes. The plugins for VTK add its grid.
#include <algorithm>
#include <cmath>
#include <sphagnum/support/running_mean.hpp>

#include "built_in_plugins.hpp"
#include "sensor.hpp"

namespace sphagnum {
namespace {

class ProbeAverage : public Stage {
 public:
  ProbeAverage(Context& context, const Options& options)
      : context_(context),
        file_(options.text("name").value + ".csv"),
        probe_(make_probe(context, options)),
        mean_(context, options) {
    // Sound crosses a kernel in two steps, and the flow takes twenty or more.
    steps_between_samples = 5;
  }

  void prepare() override {
    probe_->prepare();
    reads = probe_->reads;
  }
  void review() override { probe_->review(); }
  void start() override { table_.emplace(context_.output, file_, probe_->columns()); }

  void sample() override {
    if (mean_.has_begun()) mean_.add(wet_readings());
  }

  void run() override {
    if (!mean_.has_begun()) return;
    std::vector<double> row = mean_.means(wet_readings());
    std::ranges::replace_if(row, [](double value) { return std::isnan(value); }, 0);
    table_->add_row(context_.time, row);
  }

  void keep(const State& state) override { mean_.keep(state); }
  double output_bytes() const override { return probe_->output_bytes(); }

 private:
  /// The fields of a dry site are NaN.
  std::vector<double> wet_readings() const {
    std::vector<double> row = probe_->readings();
    const std::size_t width = row.size() / probe_->site_count();
    for (std::size_t first = 0; first < row.size(); first += width) {
      if (row[first + width - 1] == 0)
        std::ranges::fill(std::span(row).subspan(first, width - 1), std::nan(""));
    }
    return row;
  }

  Context& context_;
  std::string file_;
  std::unique_ptr<Sensor> probe_;
  RunningMean mean_;
  std::optional<Table> table_;
};

std::unique_ptr<Stage> make_average(Context& context, const Options& options) {
  if (options.has("grid"))
    throw InputError(options.where("grid"), "a 'grid' needs VTK; link sphagnum::vtk and use all_plugins()");
  if (!options.has("at"))
    throw InputError(options.where(), "'average' needs its places: points under 'at', or a 'grid'");
  return std::make_unique<ProbeAverage>(context, options);
}

}  // namespace

void add_average(Registry& registry) {
  using enum ParameterType;
  std::vector<Parameter> parameters = sensor_parameters(
      "average",
      {{.name = "grid",
        .type = map,
        .doc = "In place of `at`: `{min, max, spacing}`, as for the stage `grid`.",
        .optional = true},
       {.name = "fields", .type = names, .doc = "Default: all reals but scratch.", .optional = true},
       {.name = "from_time", .doc = "When it begins. Default: the start.", .unit = "s", .optional = true}});
  std::ranges::find(parameters, "at", &Parameter::name)->optional = true;
  registry.add(StageType{
      .name = "average",
      .doc = "Writes the means of fields since `from_time`, each over the time in which its place was wet: "
             "as a `probe` or a `grid` "
             "writes their present values. It takes its samples every few steps, whatever `every` is.",
      .parameters = parameters,
      .make = make_average,
      .phase = Phase::output,
      .runs_split = true});
}

}  // namespace sphagnum
