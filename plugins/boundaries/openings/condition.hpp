#pragma once
#include <sphagnum/open_boundary.hpp>

#include "layers.hpp"

namespace sphagnum {

/// What an opening prescribes for the particles beyond it. The physics is in the term files beside this one.
class Condition {
 public:
  /// `stage` is "inlet" or "outlet".
  Condition(Context& context, const Options& options, std::string stage, const Layers& layers,
            const Vector& inward);

  bool has_atmosphere() const { return atmosphere_ != nullptr; }
  bool is_inlet() const { return stage_ == "inlet"; }
  void impose(std::span<Buffer* const> buffers) const;
  /// Adds the key `fields`, once the fluids have all their fields.
  void impose_fields(std::span<Buffer* const> buffers) const;
  /// Refuses formulas that are not finite at these points, and warns of speeds that are near that of sound.
  void review(std::span<const Vector> points) const;
  /// By Bernoulli's equation, for fluid that comes from these points and falls to the height `floor`.
  double expected_speed(std::span<const Vector> points, double floor, double density) const;
  /// The sum over these points of the given `velocity` into the scene, where there is fluid beyond them.
  double inward_speeds(std::span<const Vector> points, double time) const;
  /// Sets the length along which sound travels to the opening.
  void set_length(Buffer& buffer, double length) const;
  /// Puts a gas beyond the opening, whose weight counts from the height `top` down.
  void set_atmosphere(std::span<Buffer* const> buffers, const Group& gas, double top);

  /// For a given `velocity`: the sum of the speeds through the face, in or out, at the points where a
  /// fluid is supplied.
  double summed_flow(std::span<const Vector> points, double time, const Group& fluid) const;

  enum class Supply {
    none,
    /// There is more of whatever flows in.
    backflow,
    /// There is fluid beyond the opening, whatever is in front of it.
    always
  };
  /// Now, at points that count from the origin.
  std::vector<Supply> supply(std::span<const Vector> points) const;
  /// The fluid that stands there, or null where no key and no atmosphere tells.
  std::vector<const Group*> fluids_beyond(std::span<const Vector> points, double time) const;

 private:
  bool has_level() const { return !layers_.stack().empty(); }
  /// A formula for the depth below the top layer's level.
  Text depth() const { return depth_below(context_.world, layers_.stack().back().level); }
  void review_order_of_layers(std::span<const Vector> points, double time) const;
  Term term_for(Source file, Buffer& buffer) const;
  Term load_on(Buffer& buffer, bool has_other_fluids) const;
  Term::Value value_of(const char* key, ParameterType type) const;
  std::vector<double> evaluate(const Text& formula, std::span<const Vector> points, double time) const;
  /// The inward part of the given `velocity` at each point, or zero above the level.
  std::vector<double> inflows(std::span<const Vector> points, double time) const;
  double definition(const char* name) const;

  Context& context_;
  const Options& options_;
  std::string stage_;
  const Layers& layers_;
  Vector inward_;
  const Group* atmosphere_ = nullptr;
};

}  // namespace sphagnum
