#include <numbers>

#include "support/numbers.hpp"
#include "support/refusals.hpp"

using namespace sphagnum;

namespace {

using Examples = std::vector<std::pair<std::string, Numbers>>;

void check_values(const Examples& examples, int dimensions = 3) {
  for (const auto& [text, expected] : examples) {
    const Numbers actual = Formula({text}, {{{"depth", 4}}, dimensions}).evaluate();
    CAPTURE(text, actual, expected);
    CHECK(largest_difference(actual, expected) < 1e-12);
  }
}

/// The derivative of that order at one time.
double slope_of(const std::string& text, double time, int order) {
  Formula formula({text}, {}, {"t"});
  for (int k = 0; k < order; ++k) formula = formula.derivative(0);
  return formula.evaluate(Numbers{time}).at(0);
}

}  // namespace

TEST_CASE("Operators bind as in mathematics") {
  check_values({{"1 + 2 * 3", {7}},
                {"10 - 4 - 3", {3}},
                {"24 / 4 / 3", {2}},
                {"1 / 2", {0.5}},
                {"1 / 2 * depth", {2}},
                {"2^3^2", {512}},
                {"-2^2", {-4}},
                {"(-2)^3", {-8}},
                {"2^-2", {0.25}},
                {"2 * -3", {-6}},
                {"2 * 3^2", {18}},
                {"- -3", {3}},
                {"1 + 1 < 3", {1}},
                {"1 < 2 == 2 < 3", {1}},
                {"1 || 0 && 0", {1}},
                {"!0 && !2", {0}},
                {"(2 <= 2) + (2 >= 3) + (2 != 3) + (3 > 2)", {3}},
                {"0 ? 1 : 0 ? 2 : 3", {3}},
                {"1 ? 0 ? 1 : 2 : 3", {2}},
                {"1 > 2 ? 1 : 2 + 3", {5}},
                {"010 + .5 + 5. + 1e1 + 2E-1", {25.7}},
                {"100000 * 100000", {1e10}},
                {"3000000000 + 1", {3000000001}},
                {"pi # a comment", {std::numbers::pi}}});
}

TEST_CASE("Functions of numbers have their textbook values") {
  using namespace std::numbers;
  check_values({{"sqrt(6.25)", {2.5}},
                {"cbrt(-27)", {-3}},
                {"exp(1)", {e}},
                {"log(2)", {ln2}},
                {"log2(8)", {3}},
                {"log10(0.01)", {-2}},
                {"sin(pi / 6)", {0.5}},
                {"cos(pi / 3)", {0.5}},
                {"tan(pi / 4)", {1}},
                {"asin(0.5)", {pi / 6}},
                {"acos(0.5)", {pi / 3}},
                {"atan(1)", {pi / 4}},
                {"sinh(log(2))", {0.75}},
                {"cosh(log(2))", {1.25}},
                {"tanh(log(2))", {0.6}},
                {"atan2(1, -1)", {0.75 * pi}},
                {"erf(1)", {0.8427007929497149}},
                {"floor(-1.5)", {-2}},
                {"ceil(-1.5)", {-1}},
                {"round(2.5)", {3}},
                {"abs(-2) + abs(-0.5)", {2.5}},
                {"sign(-3) + 2 * sign(0)", {-1}},
                {"min(3, 1, 2)", {1}},
                {"max(3, 1.5)", {3}},
                {"clamp(5, 0, 2)", {2}},
                {"mod(-1, 3)", {2}},
                {"mod(5.5, -2)", {-0.5}},
                {"mod(7, 2.5)", {2}},
                {"hypot(3, 4)", {5}},
                {"radians(90)", {pi / 2}},
                {"degrees(vector(pi, 0, -pi / 4))", {180, 0, -45}},
                {"asinh(0.75) + acosh(1.25) + atanh(0.6)", {2.0794415416798357}},
                {"expm1(1e-20) * 1e20 + log1p(1e-20) * 1e20", {2}},
                {"trunc(-2.7) + 10 * trunc(2.7)", {18}},
                {"step(1, 0.9) + 2 * step(1, 1) + mix(10, 20, 0.25)", {14.5}},
                {"smoothstep(1, 5, 2) + smoothstep(1, 5, 9)", {1.15625}},
                {"pow(4, 1.5)", {8}}});
}

TEST_CASE("Vectors and matrices work in two dimensions") {
  const std::string matrix = "matrix(vector(1, 2), vector(3, 4))";
  check_values({{"2 * vector(1, 2) - vector(1, 1) / 2", {1.5, 3.5}},
                {"cross(vector(1, 2), vector(3, 4))", {-2}},
                {"-vector(1, 2).y^2", {-4}},
                {"normalize(vector(3, 4)) + normalize(vector(0, 0))", {0.6, 0.8}},
                {"max(vector(-1, 2), 0)", {0, 2}},
                {"0 ? vector(1, 2) : 0", {0, 0}},
                {"outer(vector(1, 2), vector(3, 4))", {3, 4, 6, 8}},
                {matrix + " * vector(1, -1)", {-1, -1}},
                {"vector(1, -1) * " + matrix, {-2, -2}},
                {matrix + " * transpose(" + matrix + ")", {5, 11, 11, 25}},
                {matrix + ".y.x", {3}},
                {"vector(trace(" + matrix + "), determinant(" + matrix + "))", {5, -2}},
                {"inverse(" + matrix + ")", {-2, 1, 1.5, -0.5}},
                {"inverse(outer(vector(0.1, 0.7), vector(0.3, 0.9)))", {1, 0, 0, 1}},
                {"inverse(0 * identity)", {1, 0, 0, 1}}},
               2);
}

TEST_CASE("Vectors and matrices work in three dimensions") {
  const std::string matrix = "matrix(vector(1, 2, 3), vector(0, 1, 4), vector(5, 6, 0))";
  const Numbers identity{1, 0, 0, 0, 1, 0, 0, 0, 1};
  check_values({{"cross(vector(1, 2, 3), vector(4, 5, 6))", {-3, 6, -3}},
                {"dot(vector(1, 2, 3), vector(4, 5, 6)) + length(vector(2, 3, 6))", {39}},
                {"vector(trace(" + matrix + "), determinant(" + matrix + "), dimensions)", {2, 1, 3}},
                {"inverse(" + matrix + " / 2) / 100", {-0.48, 0.36, 0.1, 0.4, -0.3, -0.08, -0.1, 0.08, 0.02}},
                {"1e-200 * inverse(2e-200 * identity) * 2", identity},
                {"inverse(matrix(vector(1, 2, 3), vector(4, 5, 6), vector(7, 8, 9)) / 10)", identity},
                {"inverse(outer(vector(0.1, 0.2, 0.7), vector(0.3, 0.9, 1.1)))", identity}});
}

TEST_CASE("A faulty formula is refused at its place, with a remedy") {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"2 * §dept", "did you mean 'depth'?"},
      {"1 + §sqr(2)", "did you mean 'sqrt'?"},
      {"2 §** 3", "'^'"},
      {"2 §depth", "products need '*'"},
      {"0§,5", "with a point"},
      {"5 §% 2", "mod(a, b)"},
      {"5 §// five", "'#'"},
      {"2 * §(1 + 3", "never closed"},
      {"1 + 3§)", "closes nothing"},
      {"1 +§", "the formula ends"},
      {"1 < 2 §< 3", "do not chain"},
      {"1 ? 2§", "':'"},
      {"§1e999", "range"},
      {"3 §× 4", "'×'"},
      {"§sin()", "takes 1 argument"},
      {"§vector(1, 2, 3)", "takes 2 arguments"},
      {"vector(1, 2).§z", "2 dimensions"},
      {"vector(1, 2) §+ 1", "a vector and an integer"},
      {"vector(1, 2) §* vector(1, 2)", "dot(a, b)"},
      {"1 §? identity : 2", "of one type"},
      {"trace(§vector(1, 2))", "needs a matrix"}};
  for (auto [text, cause] : faults) {
    const std::string place = take_mark(text, "file");
    const Text formula{text, {"file", 1, 1}};
    check_input_error([&] { Formula(formula, {{{"depth", 4}}, 2}); }, place, cause);
  }
}

TEST_CASE("A formula too deep for the stack is refused") {
  for (const char* part : {"(", "-", "1+", "2^", "1?1:", "abs("}) {
    std::string text;
    for (int k = 0; k < 100'000; ++k) text += part;
    CHECK_THROWS_WITH(Formula({text + "1"}, {}), says("split it"));
  }
}

TEST_CASE("Derivatives are right where a motion starts from rest") {
  for (const char* text : {"t^1.5", "t^1.7", "t^2.5", "pow(t, 2.3)", "sqrt(max(t - 1, 0))"}) {
    CAPTURE(text);
    CHECK(slope_of(text, 0, 1) == 0);
  }
  CHECK(slope_of("t^2.5", 0, 2) == 0);
  CHECK(slope_of("t^2.3", 0, 2) == 0);
  CHECK(slope_of("t^2", 0, 2) == 2);
  CHECK(slope_of("t * sin(t)", 0, 2) == 2);
  CHECK(slope_of("sqrt(1 + t^2)", 0, 2) == 1);
  CHECK(slope_of("log(cosh(3 * t))", 0, 2) == 9);
}
