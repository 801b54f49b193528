#include "kernel_prelude.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "embedded/kernels/core/compiler/loops.cl.hpp"
#include "embedded/kernels/core/compiler/types.cl.hpp"
#include "formula/print.hpp"
#include "term_scope.hpp"

namespace sphagnum {
namespace {

/// Prints the geometry of a pair from the formulas that terms use, so that the two cannot disagree.
class PairPrinter {
 public:
  PairPrinter(const Model& model, const Term& term)
      : dialect_{model.world.real, 1},
        term_{.name = term.name, .where = term.where},
        scope_(graph_, model, term_, Part::pair, particle(model, "own", formula::varies::with_self),
               particle(model, "other", formula::varies::with_neighbor)) {
    // Without the plugin's parameters, one of which may well be called `w` or `distance`.
    term_.radius = {fmt::format("{}", radius_of(model, term, *model.groups[0]))};
  }

  /// It fills a Pair, and says whether the two are within the radius.
  std::string meeting(bool has_kernel) {
    std::string code = "static inline bool sphagnum_meet(vector own, vector other, Pair* pair) {\n";
    formula::Printer printer(graph_, dialect_, code);
    const std::string is_near = print(printer, "r2 < radius * radius");
    code += fmt::format("  if (!{}) return false;\n", is_near);
    for (const std::string_view name : {"r", "r2", "distance", "w", "grad_w"}) {
      if (name.ends_with('w') && !has_kernel) continue;
      const std::string value = print(printer, std::string(name));
      code += fmt::format("  pair->{} = {};\n", name, value);
    }
    return code + "  return true;\n}\n";
  }

  std::string smoothing_kernel() {
    const formula::NodeId distance = graph_.input(formula::Kind::real, formula::varies::with_self);
    inputs_[distance] = "d";
    scope_.values["d"] = formula::Number{&graph_, distance};
    std::string code = "static inline real smoothing_kernel(real d) {\n";
    formula::Printer printer(graph_, dialect_, code);
    const std::string value = print(printer, "kernel(d)");
    return code + fmt::format("  return {};\n}}\n", value);
  }

 private:
  TermScope::Particle particle(const Model& model, const char* name, std::uint8_t varies) {
    const formula::Value position = unknown_value(graph_, model.groups[0]->position(), varies);
    for (std::size_t axis = 0; axis < position.parts.size(); ++axis)
      inputs_[position.parts[axis].id] = fmt::format("{}.s{}", name, axis);
    return {model.groups[0], [position](Field&, const Location&) { return formula::Value(position); }};
  }

  std::string print(formula::Printer& printer, const std::string& text) {
    std::vector<formula::NodeId> ids;
    for (const formula::Number part : scope_.lower(formula::parse_expression({text, term_.where})).parts)
      ids.push_back(part.id);
    const auto input = [&](formula::NodeId id) {
      return inputs_.contains(id) ? std::optional(inputs_.at(id)) : std::nullopt;
    };
    return fmt::format("{}({})", ids.size() > 1 ? "(vector)" : "",
                       fmt::join(printer.print(ids, input, 2), ", "));
  }

  formula::Graph graph_;
  std::map<formula::NodeId, std::string> inputs_;
  formula::Dialect dialect_;
  Term term_;
  TermScope scope_;
};

/// The macros with which loops.cl goes through the groups of `from`.
std::string source_macros(Model& model, const Term& term) {
  const Groups sources = term.groups.empty() ? Groups{} : term.from;
  std::map<std::string, std::string> choices{{"_first", ""}, {"_is_fluid", ""}};
  std::string parameters;
  for (std::size_t k = 0; k < sources.size(); ++k) {
    const std::string list = fmt::format("sphagnum_list{}", k);
    parameters += fmt::format(", uint {0}_first, NEIGHBOR_PARAMETERS({0})", list);
    const auto choose = [&](const std::string& ending, const std::string& value) {
      choices[ending] +=
          k + 1 == sources.size() ? value : fmt::format("sphagnum_walk.source == {} ? {} : ", k, value);
    };
    const PairSearch::Pairs pairs{term.groups[0], sources[k], radius_of(model, term, *term.groups[0])};
    model.relation().search().require(pairs, term.where);
    for (const auto& array : model.relation().search().arrays(pairs)) choose(array.first, list + array.first);
    choose("_first", list + "_first");
    choose("_is_fluid", sources[k]->kind() == GroupKind::fluid ? "true" : "false");
  }
  std::string text = fmt::format("#define SPHAGNUM_SOURCES {}\n#define SPHAGNUM_SOURCE_PARAMETERS {}\n",
                                 sources.size(), parameters);
  for (const auto& [ending, choice] : choices)
    text += fmt::format("#define sphagnum_chosen{} ({})\n", ending, choice.empty() ? "0" : choice);
  return text;
}

}  // namespace

std::string kernel_prelude(Model& model, const Term& term, const KernelSource& source) {
  const World& world = model.world;
  const bool has_kernel = model.definitions.contains("kernel");
  const auto uses = [&](const char* name) {
    return std::ranges::count(source.tokens(), name, &Text::value) > 0;
  };
  std::string text = formula::Dialect{world.real, 1}.prelude();
  text += fmt::format("#define DIMENSIONS {0}\n#define vector {1}{0}\n{2}{3}\n", world.dimensions,
                      name_of(world.real), has_kernel ? "#define SPHAGNUM_HAS_KERNEL\n" : "",
                      embedded::types_cl.text);
  // These need a radius, which other plugins may go without.
  if (uses("smoothing_kernel")) text += PairPrinter(model, term).smoothing_kernel();
  if (uses("NEIGHBORS")) {
    text += PairPrinter(model, term).meeting(has_kernel);
    text += fmt::format("#undef LANES\n#define LANES {}\n{}\n", model.lanes(),
                        model.relation().search().code().text);
    text += source_macros(model, term);
  }
  // They would make good names for fields.
  text += "#undef reals\n#undef integers\n#undef flags\n";
  return text += embedded::loops_cl.text;
}

std::optional<std::vector<double>> constant_value(const Model& model, const Term& term, Group& group,
                                                  const Text& formula) {
  formula::Graph graph;
  TermScope scope(graph, model, term, Part::before, TermScope::unknown_particle(graph, &group));
  std::vector<double> numbers;
  for (const formula::Number part : scope.lower(formula::parse_expression(formula)).parts) {
    const std::optional<double> number = graph.constant_of(part.id);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace sphagnum
