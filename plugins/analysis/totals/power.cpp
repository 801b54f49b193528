#include <algorithm>
#include <sphagnum/diagnosis.hpp>
#include <sphagnum/internal/levels.hpp>

#include "built_in_plugins.hpp"

namespace sphagnum {
namespace {

class Power : public Stage {
 public:
  Power(Context& context, const Options& options)
      : context_(context), file_(options.text("name").value + ".csv"), powers_(watch_power(context)) {
    context.output.claim(file_, options.where("name"));
    stage_on_levels(context) = {.is_repeated = true, .needs_gathering = false};
  }

  void start() override {
    std::vector<std::string> columns;
    std::ranges::transform(at_work(context_, *this)[0]->powers_(), std::back_inserter(columns),
                           [](const auto& term) { return term.first; });
    table_.emplace(context_.output, file_, columns);
  }

  void run() override {
    std::vector<double> row;
    for (const Power* level : at_work(context_, *this)) {
      const std::vector<std::pair<std::string, double>> powers = level->powers_();
      row.resize(powers.size());
      for (std::size_t k = 0; k < powers.size(); ++k) row[k] += powers[k].second;
    }
    table_->add_row(context_.time, row);
  }

 private:
  Context& context_;
  std::string file_;
  std::function<std::vector<std::pair<std::string, double>>()> powers_;
  std::optional<Table> table_;
};

}  // namespace

void add_power(Registry& registry) {
  registry.add(StageType{
      .name = "power",
      .doc =
          "Writes NAME.csv with a column for each term that accelerates particles: the rate at which it adds "
          "to their kinetic energy, in W. A viscosity's is never above zero. Bodies are not counted.",
      .parameters = {{.name = "name",
                      .type = ParameterType::name,
                      .doc = "The table's name.",
                      .default_value = yaml("power")},
                     every_parameter()},
      .make = construct<Power>,
      .phase = Phase::output,
      .runs_split = true});
}

}  // namespace sphagnum
