#pragma once
#include <sphagnum/group.hpp>
#include <sphagnum/options.hpp>
#include <sphagnum/pair_search.hpp>

namespace sphagnum {

/// Statements that run once a particle, once a neighbour, and once a particle again.
struct Pass {
  Text before;
  Text pair;
  Text after;
  /// The part of the term's `from` that it goes over, if not all.
  std::optional<Groups> from = {};
};

/// A plugin's own code in the place of statements. It cannot be fused, but it is ordered among the other
/// passes by the fields that it names, and finds them all in memory.
struct NativePass {
  enum class When { start, evaluation, step };
  struct Call {
    /// Some or all of the term's groups.
    Groups groups;
    /// As `t` and `dt` in statements; the step is zero except after a step.
    double time = 0;
    double step = 0;
    /// If it reads neighbours: up to date for each of the groups with each of `from`, within the radius.
    const PairSearch* search = nullptr;
    double radius = 0;
  };

  When when = When::evaluation;
  std::vector<Text> reads;
  /// Fields of the term's `from`.
  std::vector<Text> neighbor_reads;
  /// In an evaluation it adds to a rate or a scratch field, and replaces any other.
  std::vector<Text> writes;
  std::function<void(const Call&)> run;
  /// If set, it is called once all fields are declared, and may refuse them.
  std::function<void()> check;
  /// Internal to the library: it also goes through the neighbours on other ranks.
  bool reads_halos = false;
};

/// A term file as it is used in one scene: with its groups, and with values for its parameters.
struct Term {
  struct Value {
    ParameterType type = ParameterType::real;
    std::vector<double> numbers;
    /// In place of the numbers, if they vary with `x`, `y`, `z` or `t`.
    std::vector<Text> formulas;
  };

  std::string name;
  /// The stage under whose name its time is booked; by default its own.
  std::string stage;
  Location where;
  std::map<std::string, Value> parameters;
  std::vector<FieldDeclaration> fields;
  /// From a name in its text to the field that it stands for, where a scene chooses the field.
  std::map<std::string, std::string> aliases;
  Groups groups;
  Groups from;
  /// A formula; if empty, the scheme's support.
  Text radius;
  std::vector<Pass> passes;
  Text start;
  Text step;
  Text time_step;
  /// They follow the statements of `start`, `passes` or `step`.
  std::vector<NativePass> native_passes;

  /// A formula with arguments, which the term's other formulas may call.
  struct Function {
    Text name;
    std::vector<std::string> arguments;
    Text formula;
  };
  std::vector<Function> functions;
  /// Names for formulas of `sum`, `mean`, `min` and `max` over its groups.
  std::vector<std::pair<Text, Text>> globals;

  /// What only term files have so far: see docs/terms.md.
  struct FileKeys;
  std::shared_ptr<const FileKeys> file_keys;
  /// The declared units of its parameters by name, and those of its fields and properties as `i.NAME`.
  std::map<std::string, Text> units;

  /// Its place in a scene, which the library fills in.
  struct Role {
    /// The name of its stage in snapshots, and a name that no other term of the scene has.
    std::string stage_key;
    std::string key;
    /// If it is a part of the scheme or replaces one: the names to which that part answers.
    std::vector<std::string> part_names;
    /// It is a part itself, and no plugin in the place of one.
    bool is_schemes_own = false;
    /// Whether a plugin that is named as it is takes its place.
    bool is_replaced_by_name = true;
    /// It reads its neighbours' reactions on a solid, and so runs after all other passes.
    bool reads_reactions = false;
    /// Its pairs are as they lie, and no thin plate hides one.
    bool sees_through_plates = false;
  };
  Role role;

  /// Lets a name in its text stand for the field that a scene chose.
  void rename_field(const std::string& from_name, const Text& chosen);
};

}  // namespace sphagnum
