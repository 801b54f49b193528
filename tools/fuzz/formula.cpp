#include "formula/syntax.hpp"
#include "fuzz.hpp"

void read_input(sphagnum::Source file) {
  using namespace sphagnum;
  const Text text{std::string(file.text), {std::string(file.name), 1, 1}};
  unless_refused([&] { formula::parse_statements(text); });
  const Constants constants{{{"a", 0.5}, {"dp", 0.01}}, 2 + static_cast<int>(file.text.size() % 2)};
  const Formula formula(text, constants, {"x", "y", "t"});
  const std::vector<double> rows{0, 0, 0, 1.5, -2, 1e300};
  require(formula.evaluate(rows).size() == 2 * formula.components());
  require(formula.derivative(2).evaluate(rows).size() == 2 * formula.components());
}
