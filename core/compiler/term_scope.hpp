#pragma once
#include "block.hpp"
#include "formula/value.hpp"

namespace sphagnum {

/// The meaning of names in a term's formulas, for one group and perhaps one group of neighbours.
class TermScope : public formula::Scope {
 public:
  using Value = formula::Value;
  using Number = formula::Number;
  /// Gives a field as it is stored: a position counts from the origin.
  using Reader = std::function<Value(Field&, const Location&)>;
  struct Particle {
    Group* group;
    Reader read;
  };
  /// A statement's change to some of a field's components, from `first` on.
  struct Change {
    Field* field;
    std::size_t first;
    std::vector<Number> parts;
    /// Never `subtract`: the parts are negated instead.
    Action action;
    Location where;
  };

  TermScope(formula::Graph& of_graph, const Model& model, const Term& of_term, Part of_part, Particle of_self,
            Particle of_neighbor = {});
  TermScope(formula::Graph& of_graph, const Model& model, const Block& block, Particle of_self,
            Particle of_neighbor = {});

  /// A particle whose fields are new unknowns at each read: for formulas that are only checked.
  static Particle unknown_particle(formula::Graph& graph, Group* group);

  /// Runs statements in order, and hands each change to `apply`, as the transforms redirect it.
  void execute(const std::vector<formula::Statement>& statements,
               const std::function<void(const Change&)>& apply);
  /// A formula that may reduce over particles, and must be the same for all of them.
  Value lower_global(const formula::Expression& expression);

  /// How far the term's pair statements reach.
  double radius();
  /// The square of the distance to the neighbour.
  Number squared_distance();

  const Term& term;
  const Part part;
  const Particle self;
  const Particle neighbor;
  Number time;
  Number step;
  /// As in a Block.
  bool is_generated = false;
  /// The results of reductions that its formulas have read.
  std::shared_ptr<std::map<const Global*, Location>> global_reads =
      std::make_shared<std::map<const Global*, Location>>();

 private:
  Value unknown_name(const formula::Expression& name) override;
  std::optional<Value> particle_member(const formula::Expression& member) override;
  std::optional<Value> own_function(const formula::Expression& call) override;
  std::vector<std::string> other_names() const override;
  std::optional<formula::Number> present_time() const override { return time; }

  /// The updates of a C++ scheme or an open boundary see fields as they are stored.
  bool sees_stored_fields() const { return (part == Part::lead || part == Part::trail) && !is_generated; }
  /// Refuses an unknown name if it is a known one in the wrong place.
  void explain_name(const formula::Expression& name) const;
  Field& find_field(const Group& group, const std::string& name, const Location& where) const;
  /// A stored position in the scene's coordinates.
  Value from_zero(Value position) const;
  Value term_parameter(const std::string& name, const Location& where);
  Value parameter_gradient(const formula::Expression& call);
  Value pair_value(const formula::Expression& name);
  Value separation();
  Number definition(const std::string& name, const Location& where, std::optional<Number> distance = {});
  Number kernel(const std::string& name, Number distance, const Location& where);

  // In term_statements.cpp.
  Change lower_change(const formula::Statement& statement);
  void refuse_read_only(const formula::Statement& statement) const;

  // In term_functions.cpp.
  /// A global of the term's, or a variable of the scheme's.
  std::optional<Value> global_value(const formula::Expression& name);
  Value reduction_result(const formula::Expression& call);
  /// A function of the term's, or of its group's material.
  std::optional<Value> defined_function(const formula::Expression& call);
  /// Lowers the formula of a function or a global of `owner`, which sees no `let` of the caller's.
  Value lower_body(const Term& owner, const formula::Expression& use, const Text& body,
                   const std::map<std::string, Value>& arguments);

  const Model& model_;
  bool is_finding_radius_ = false;
  /// The functions and globals within which this scope lowers, and a count of all that have been entered.
  std::vector<const Text*> callers_;
  std::shared_ptr<std::size_t> calls_ = std::make_shared<std::size_t>();
};

formula::Rank rank_of(const Field& field);
formula::Kind kind_of(const Field& field);
/// A field's components as new unknowns.
formula::Value unknown_value(formula::Graph& graph, const Field& field, std::uint8_t varies);

}  // namespace sphagnum
