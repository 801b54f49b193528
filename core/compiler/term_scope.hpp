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
    Group* group = nullptr;
    Reader read;
  };
  /// A statement's change to some of a field's components, from `first` on.
  struct Change {
    Field& field;
    std::size_t first;
    std::vector<Number> parts;
    /// Never `subtract`: the parts are negated instead.
    Action action;
    const Location& where;
  };

  TermScope(formula::Graph& of_graph, const Context& context, const Term& term, Part part, Particle self,
            Particle neighbor, formula::NodeId time, formula::NodeId step);

  /// Runs statements in order, and hands each change to `apply`.
  void execute(const std::vector<formula::Statement>& statements,
               const std::function<void(const Change&)>& apply);

  /// How far the term's pair statements reach.
  double radius();
  /// The square of the distance to the neighbour.
  Number squared_distance();

 private:
  Value unknown_name(const formula::Expression& name) override;
  std::optional<Value> particle_member(const formula::Expression& member) override;
  std::optional<Value> own_function(const formula::Expression& call) override;
  std::vector<std::string> other_names() const override;

  bool is_update() const { return part_ == Part::lead || part_ == Part::trail; }
  Field& find_field(const Group& group, const std::string& name, const Location& where) const;
  Value read(const Particle& particle, Field& field, const Location& where) const;
  /// A stored position in the scene's coordinates.
  Value from_zero(Value position) const;
  Value parameter(const Term::Value& value, const Location& where);
  Value pair_value(const formula::Expression& name);
  Value separation();
  Number definition(const std::string& name, const Location& where, std::optional<Number> distance = {});
  Number kernel(const std::string& name, Number distance, const Location& where);
  Change lower_change(const formula::Statement& statement);
  /// What an addition to a body particle's `acceleration` comes to.
  std::optional<Change> push_on_body(const Change& change) const;

  const Context& context_;
  const Term& term_;
  Part part_;
  Particle self_;
  Particle neighbor_;
  Number time_;
  Number step_;
  bool is_finding_radius_ = false;
};

formula::Rank rank_of(const Field& field);
formula::Kind kind_of(const Field& field);
/// A field's components as new unknowns.
formula::Value unknown_value(formula::Graph& graph, const Field& field, std::uint8_t varies);

}  // namespace sphagnum
