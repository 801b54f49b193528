#pragma once
#include <sphagnum/stage.hpp>

namespace sphagnum {

class SolidMover;

/// What a scene can name, with its documentation and its factory.
template <class Product>
struct Declaration {
  std::string name;
  std::string doc;
  std::vector<Parameter> parameters;
  std::function<std::unique_ptr<Product>(Context&, const Options&)> make;
  /// Of a stage.
  Phase phase = Phase::physics;
  /// Fields that a scene may simply ask for: if nothing else declares one, this stage is added, with its
  /// defaults.
  std::vector<std::string> supplies;
  /// Whether the stage is right when its groups are split among ranks. One that only adds terms or kernels is.
  /// One that looks at particles itself sees those of its rank, and must ask Group::ranks for the rest.
  bool runs_split = false;
  /// Of a plugin that a scene loads; built-in ones have none.
  Location where;
};

using StageType = Declaration<Stage>;
using ShapeType = Declaration<Shape>;

/// The factory of a class that is constructed from `(Context&, const Options&)`.
template <class Made>
std::unique_ptr<Made> construct(Context& context, const Options& options) {
  return std::make_unique<Made>(context, options);
}

/// The usual parameters, with their defaults in words. Context::select reads `groups`.
Parameter groups_parameter(const std::string& default_groups = "the fluids, or else all");
Parameter from_parameter(const std::string& default_groups = "`groups`");
Parameter radius_parameter(const std::string& default_radius = "the scheme's support");
Parameter every_parameter();

/// A term file that has no parameters of its own, with the `groups`, `from` and `radius` that a stage was
/// given.
Term analysis_term(const Context& context, const Options& options, Source file);

/// The stage that a term file describes.
StageType term_stage(Source file);

/// All the plugins that scenes can use. Built-in ones enter it like any other.
class Registry {
 public:
  /// Two of one name are refused.
  void add(StageType type);
  void add(ShapeType type);

  std::map<std::string, StageType> stages;
  std::map<std::string, ShapeType> shapes;
  
  // The rest is internal to the library.

  /// Makes the search for pair passes.
  std::function<std::unique_ptr<PairSearch>(Context&)> make_search;
  /// Makes what moves walls and bodies.
  std::function<std::unique_ptr<SolidMover>(Context&)> make_solids;
  /// Makes what stands in for the scheme where a scene has none, and evaluates its terms once.
  std::function<std::unique_ptr<Scheme>(Context&)> make_default_scheme;
  /// The files of checkpoints. Reading gives nothing if one is damaged.
  std::function<void(const std::filesystem::path&, const Snapshot&)> write_snapshot;
  std::function<std::optional<Snapshot>(const std::filesystem::path&)> read_snapshot;
  /// If set, it writes a group's last good state after a failure, as a .vtp file.
  std::function<void(const std::filesystem::path&, const Group&, const World&)> write_group;
};

}  // namespace sphagnum
