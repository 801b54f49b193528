// Seeded random formulas, each with its own value in plain C++, against the host and both printed forms.
#include <fmt/format.h>

#include <numeric>

#include "support/numbers.hpp"
#include "support/scenes.hpp"

using namespace sphagnum;

namespace {

struct Sample {
  std::string text;
  std::function<double(const Numbers&)> value;
};

/// Every formula is well conditioned as long as its variables lie near 1.
class Generator {
 public:
  Generator(unsigned seed, std::vector<std::string> variables)
      : random_(seed), names_(std::move(variables)) {}

  Sample any(int depth) {
    if (depth == 0) return leaf();
    const unsigned choice = pick(12);
    const Sample first = any(depth - 1);
    if (choice < 4) return arithmetic(first, any(depth - 1));
    if (choice < 8) return with_leaf(first);
    if (choice < 10) return function(first);
    // A comparison of leaves comes out the same in any precision.
    const Sample second = any(depth - 1);
    const std::size_t left = pick(2);
    return {fmt::format("({} < {} ? {} : {})", names_[left], names_[2], first.text, second.text),
            [=](const Numbers& at) { return at[left] < at[2] ? first.value(at) : second.value(at); }};
  }

 private:
  struct Binary {
    const char* pattern;
    double (*value)(double, double);
  };
  struct Unary {
    const char* pattern;
    double (*value)(double);
  };

  unsigned pick(std::size_t count) { return static_cast<unsigned>(random_() % count); }

  Sample leaf() {
    const std::size_t index = pick(names_.size() + 1);
    if (index < names_.size()) return {names_[index], [=](const Numbers& at) { return at[index]; }};
    const double number = 0.5 * (1 + pick(4));
    return {fmt::format("{}", number), [=](const Numbers&) { return number; }};
  }

  Sample join(const std::vector<Binary>& choices, const Sample& first, const Sample& second) {
    const Binary chosen = choices[pick(choices.size())];
    return {fmt::format(fmt::runtime(chosen.pattern), first.text, second.text),
            [=](const Numbers& at) { return chosen.value(first.value(at), second.value(at)); }};
  }

  Sample arithmetic(const Sample& first, const Sample& second) {
    return join({{"({} + {})", [](double a, double b) { return a + b; }},
                 {"({} - {})", [](double a, double b) { return a - b; }},
                 {"({} * {})", [](double a, double b) { return a * b; }},
                 {"(-{} / (1 + {}^2))", [](double a, double b) { return -a / (1 + b * b); }},
                 {"min({}, {})", [](double a, double b) { return std::min(a, b); }},
                 {"max({}, {})", [](double a, double b) { return std::max(a, b); }}},
                first, second);
  }

  /// Leaves are above zero. Several patterns have the common factors that pair sums regroup.
  Sample with_leaf(const Sample& first) {
    return join({{"({} / {})", [](double a, double b) { return a / b; }},
                 {"({} * {}^-2)", [](double a, double b) { return a / (b * b); }},
                 {"({} * {}^1.5)", [](double a, double b) { return a * std::pow(b, 1.5); }},
                 {"({} + {}^0.3)", [](double a, double b) { return a + std::pow(b, 0.3); }},
                 {"(2 * {0} * {1} - 3 * {1}^2)", [](double a, double b) { return 2 * a * b - 3 * b * b; }},
                 {"(-{0} / {1} + 0.5 / {1}^2)", [](double a, double b) { return -a / b + 0.5 / (b * b); }},
                 {"({1}^tanh({0}))", [](double a, double b) { return std::pow(b, std::tanh(a)); }},
                 {"atan2({}, {})", [](double a, double b) { return std::atan2(a, b); }}},
                first, leaf());
  }

  Sample function(const Sample& inner) {
    const std::vector<Unary> choices{
        {"abs({})", [](double a) { return std::abs(a); }},
        {"sin({})", [](double a) { return std::sin(a); }},
        {"tan(cos({}))", [](double a) { return std::tan(std::cos(a)); }},
        {"sinh(atan({}))", [](double a) { return std::sinh(std::atan(a)); }},
        {"cosh(erf({}))", [](double a) { return std::cosh(std::erf(a)); }},
        {"asinh({})", [](double a) { return std::asinh(a); }},
        {"log1p(expm1(atanh(sin({}) / 2)) / 2)",
         [](double a) { return std::log1p(std::expm1(std::atanh(std::sin(a) / 2)) / 2); }},
        {"acosh(3 + cos({}))", [](double a) { return std::acosh(3 + std::cos(a)); }},
        {"asin(tanh({}) / 2)", [](double a) { return std::asin(std::tanh(a) / 2); }},
        {"acos(exp(-{}^2) / 2)", [](double a) { return std::acos(std::exp(-a * a) / 2); }},
        {"log(hypot(1, {}))", [](double a) { return std::log(std::hypot(1, a)); }},
        {"log2(2 + {}^2)", [](double a) { return std::log2(2 + a * a); }},
        {"log10(cbrt(2 + {}^2))", [](double a) { return std::log10(std::cbrt(2 + a * a)); }}};
    const Unary chosen = choices[pick(choices.size())];
    return {fmt::format(fmt::runtime(chosen.pattern), inner.text),
            [=](const Numbers& at) { return chosen.value(inner.value(at)); }};
  }

  std::mt19937 random_;
  std::vector<std::string> names_;
};

/// Gives a new group particles with these fields.
void give_particles(Group& group, const std::map<std::string, Numbers>& fields) {
  group.append(fields.at("a").size());
  for (const auto& [name, values] : fields) group.field(name).write(values);
}

std::string scene_in(const std::string& precision) {
  return "{dimensions: 2, groups: {dust: {kind: points}}, stages: [formulas], precision: " + precision + "}";
}

}  // namespace

TEST_CASE("Random formulas have the right values and derivatives on the host") {
  const std::vector<std::string> names{"x", "y", "z"};
  Generator generator(1, names);
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const Sample sample = generator.any(1 + trial % 4);
    const Numbers at = random_numbers(random, 3, 0.6, 1.4);
    CAPTURE(sample.text, at);
    const Formula formula({sample.text}, {}, names);
    CHECK(formula.evaluate(at)[0] == Approx(sample.value(at)).epsilon(1e-12).margin(1e-12));
    const auto axis = static_cast<std::size_t>(trial % 3);
    const auto difference = [&](const std::function<double(const Numbers&)>& value) {
      Numbers low = at;
      Numbers high = at;
      low[axis] -= 1e-6;
      high[axis] += 1e-6;
      return Approx((value(high) - value(low)) / 2e-6).epsilon(1e-6).margin(1e-6);
    };
    const Formula slope = formula.derivative(axis);
    CHECK(slope.evaluate(at)[0] == difference(sample.value));
    CHECK(slope.derivative(axis).evaluate(at)[0] ==
          difference([&](const Numbers& near) { return slope.evaluate(near)[0]; }));
  }
}

TEST_CASE("Random formulas have the right values in kernels, alone and in pair sums") {
  const CodeForm form = BOTH_FORMS();
  const std::string precision = GENERATE("single", "double");
  const unsigned seed = precision == "single" ? 3 : 4;
  Generator of_one(seed, {"i.a", "i.b", "i.c"});
  Generator of_pair(seed, {"i.a", "j.a", "j.b", "i.b", "(0.5 + distance)", "(1.5 + r.x)"});
  std::map<std::string, Sample> samples;
  std::string fields = "fields: {a: {}, b: {}, c: {}";
  std::string pair = "pair: |\n";
  std::string after = "after: |\n";
  for (int k = 0; k < 24; ++k) {
    const bool is_sum = k >= 6;
    const std::string name = fmt::format("{}{}", is_sum ? "sum" : "value", k);
    const Sample& sample = samples[name] = (is_sum ? of_pair : of_one).any(3);
    fields += fmt::format(", {}: {{scratch: true}}", name);
    (is_sum ? pair : after) += fmt::format("  i.{} += {}\n", name, sample.text);
  }
  // All particles are within the radius of each other.
  Simulation simulation =
      load_scene(scene_in(precision), {"name: formulas\nradius: 2\n" + fields + "}\n" + pair + after}, form);
  constexpr std::size_t count = 21;
  std::mt19937 random(seed);
  const Numbers a = random_numbers(random, count, 0.6, 1.4);
  const Numbers b = random_numbers(random, count, 0.6, 1.4);
  const Numbers c = random_numbers(random, count, 0.6, 1.4);
  const Numbers places = random_numbers(random, 2 * count, 0, 0.7);
  Group& dust = simulation.group("dust");
  give_particles(dust, {{"a", a}, {"b", b}, {"c", c}, {"position", places}});
  simulation.start();
  for (const auto& [name, sample] : samples) {
    Numbers expected(count);
    double scale = 1;
    for (std::size_t i = 0; i < count; ++i) {
      if (name.starts_with("value")) expected[i] = sample.value({a[i], b[i], c[i]});
      for (std::size_t j = 0; name.starts_with("sum") && j < count; ++j) {
        const double x = places[2 * i] - places[2 * j];
        const double y = places[2 * i + 1] - places[2 * j + 1];
        if (j != i) expected[i] += sample.value({a[i], a[j], b[j], b[i], 0.5 + std::hypot(x, y), 1.5 + x});
      }
      scale = std::max(scale, std::abs(expected[i]));
    }
    CAPTURE(form, precision, name, sample.text);
    CHECK(largest_difference(by_id(dust, name), expected) < scale * (precision == "single" ? 2e-5 : 1e-13));
  }
}

TEST_CASE("Kernels keep integers exact, round as the host does, and invert singular matrices") {
  const CodeForm form = BOTH_FORMS();
  Simulation simulation = load_scene(scene_in("single"), {R"(
name: formulas
fields:
  a: {}
  large: {type: integer}
  remainder: {type: integer}
  rounded: {type: integer}
  half: {}
  inverted: {type: matrix}
  steep: {scratch: true}
radius: 1
before: |
  i.remainder = mod(i.large, 1000) + (i.large > 0 && !(i.id == 2) ? sign(i.a) : abs(-i.id))
  i.rounded = floor(i.a) + 10 * ceil(i.a) + 100 * round(i.a)
  i.half = i.id / 2
  i.inverted = inverse(matrix(vector(0.1, 0.3), vector(0.7 * i.a, 2.1 * i.a + i.id - 1)))
pair: |
  # Either power alone is too small for single precision.
  i.steep += (i.position.y / distance)^12
)"},
                                     form);
  Group& dust = simulation.group("dust");
  give_particles(dust, {{"a", {-1.5, 2.5, 0.25}},
                        {"large", {-2'000'000'001, 2'000'000'999, 16'777'217}},
                        {"position", {0, 1e-4, 1e-4, 1e-4, 2e-4, 1e-4}}});
  simulation.start();
  CHECK(by_id(dust, "remainder") == Numbers{999, 1000, 219});
  CHECK(by_id(dust, "rounded") == Numbers{-212, 332, 10});
  CHECK(by_id(dust, "half") == Numbers{0, 0.5, 1});
  CHECK(largest_difference(by_id(dust, "inverted"), {41.5, 3, -10.5, -1, 1, 0, 0, 1, 15.25, -3, -1.75, 1}) <
        1e-3);
  CHECK(largest_difference(by_id(dust, "steep"), {1 + 0x1p-12, 2, 1 + 0x1p-12}) < 1e-5);
}

TEST_CASE("A particle's power does not depend on the particles beside it") {
  const std::string precision = GENERATE("single", "double");
  Simulation simulation = load_scene(
      scene_in(precision), {"name: formulas\nfields: {a: {}, b: {}, power: {}}\nbefore: i.power = i.a^i.b"},
      CodeForm::vector);
  constexpr std::size_t count = 2000;
  std::mt19937 random(1);
  Numbers bases(count);
  Numbers exponents(count);
  Numbers expected(count);
  for (std::size_t k = 0; k < count; ++k) {
    bases[k] = Numbers{0, 1e-30, 0.5, 1, 1.3}.at(random() % 5);
    exponents[k] = Numbers{0, 0.7, 1, 3, 1e10}.at(random() % (bases[k] > 1 ? 4 : 5));
    expected[k] = std::pow(bases[k], exponents[k]);
  }
  Group& dust = simulation.group("dust");
  give_particles(dust, {{"a", bases}, {"b", exponents}, {"position", Numbers(2 * count)}});
  simulation.start();
  CHECK(largest_difference(by_id(dust, "power"), expected) < 1e-5);
}
