#pragma once
#include "block.hpp"
#include "formula/value.hpp"
#include "program/file_keys.hpp"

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

  /// The values that a frozen pair keeps.
  struct PairState {
    /// Gives the reals that are stored for one. Without it they are new unknowns.
    std::function<std::vector<formula::NodeId>(const FieldDeclaration&, std::size_t components)> load;
    std::map<std::string, Value> changed;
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

  // In term_geometry.cpp.
  /// How far the term's pair statements reach. It refuses a radius that varies.
  double radius();
  bool has_varying_radius();
  /// The term's `radius` for one of the two particles.
  Number radius_of(const Particle& particle);
  /// Reads all that decides whether the pair counts, and refuses a radius that the term cannot have.
  void check_reach();
  /// The pair is within the radius if the first is less than the second, which is constant. For frozen pairs
  /// that holds of the start.
  std::pair<Number, Number> nearness();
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
  bool gathers;
  std::shared_ptr<PairState> pair_state = std::make_shared<PairState>();
  /// The results of reductions that its formulas have read.
  std::shared_ptr<std::map<const Global*, Location>> global_reads =
      std::make_shared<std::map<const Global*, Location>>();

 private:
  Value unknown_name(const formula::Expression& name) override;
  std::optional<Value> particle_member(const formula::Expression& member) override;
  std::optional<Value> own_function(const formula::Expression& call) override;
  std::vector<std::string> other_names() const override;
  std::optional<formula::Number> present_time() const override { return time; }
  formula::RandomSource random_source(const formula::Expression& call) override;

  /// The updates of a C++ scheme or an open boundary see fields as they are stored.
  bool sees_stored_fields() const { return (part == Part::lead || part == Part::trail) && !is_generated; }
  /// Refuses an unknown name if it is a known one in the wrong place.
  void explain_name(const formula::Expression& name) const;
  Field& find_field(const Group& group, const std::string& name, const Location& where) const;
  /// A stored position in the scene's coordinates.
  Value from_zero(Value position) const;
  Value term_parameter(const std::string& name, const Location& where);
  Value parameter_gradient(const formula::Expression& call);
  std::optional<Value> group_property(const Group& group, const formula::Expression& member);

  // In term_geometry.cpp.
  /// What stands for `d`, `h` and `radius` in a definition of the scheme's, if not the usual.
  using Overrides = std::map<std::string, Number>;
  /// Those that only `pair` knows.
  std::vector<std::string> pair_names() const;
  Value pair_value(const formula::Expression& name);
  /// Now, or when the pair was frozen.
  Value separation(bool is_of_start = false);
  /// What `radius` stands for.
  Number own_radius();
  Number definition(const std::string& name, const Location& where, const Overrides& overrides = {});
  /// The support over the smoothing length.
  Number support_ratio(const Location& where);
  Number derived_slope(const Location& where, Overrides overrides);
  Number kernel(const std::string& name, Number distance, const Location& where,
                std::optional<Number> h = {});

  // In term_sight.cpp.
  /// What the model's sight makes of a value for this pair, if it has a function for that.
  Value as_seen(const std::string& name, Value value);
  /// Any squared distance that is beyond `limit` if the pair is hidden, and otherwise `squared` itself.
  Number unless_hidden(Number squared, Number limit);

  // In term_statements.cpp.
  Change lower_change(const formula::Statement& statement);
  /// Gives a change its parts, for a target of that name and type.
  void lower_parts(const formula::Statement& statement, const FieldDeclaration& target, Change& change);
  const FieldDeclaration& find_pair_field(const std::string& name, const Location& where) const;
  Value pair_field_value(const FieldDeclaration& field);
  void change_pair(const formula::Statement& statement);
  void refuse_read_only(const formula::Statement& statement) const;

  // In term_functions.cpp.
  /// A global of the term's, or a variable of the scheme's.
  std::optional<Value> global_value(const formula::Expression& name);
  Value reduction_result(const formula::Expression& call);
  /// A function of the term's, or of its group's material.
  std::optional<Value> defined_function(const formula::Expression& call);
  /// `pressure_of` or `density_of`, of an `owner` that sets the pressure in `before` and has no such
  /// function.
  Number state_function(const Term& owner, const std::string& name, Number argument);
  /// Lowers the formula of a function or a global of `owner`, which sees no `let` of the caller's.
  Value lower_body(const Term& owner, const formula::Expression& use, const Text& body,
                   const std::map<std::string, Value>& arguments);

  const Model& model_;
  bool is_finding_radius_ = false;
  std::optional<bool> has_varying_radius_;
  /// The places of the calls within which this scope lowers, so that each draws random numbers of its own.
  std::string call_places_;
  /// The functions and globals within which this scope lowers, and a count of all that have been entered.
  std::vector<const Text*> callers_;
  std::shared_ptr<std::size_t> calls_ = std::make_shared<std::size_t>();
};

bool has_varying_radius(const Model& model, const Term& term, Group& group);
/// The field in which the search finds a radius that varies. Terms with the same formula share it.
std::string radius_field_name(const Term& term);

formula::Rank rank_of(const FieldDeclaration& field);
inline formula::Rank rank_of(const Field& field) { return rank_of(field.declaration()); }
formula::Kind kind_of(const Field& field);
/// A field's components as new unknowns.
formula::Value unknown_value(formula::Graph& graph, const Field& field, std::uint8_t varies);

}  // namespace sphagnum
