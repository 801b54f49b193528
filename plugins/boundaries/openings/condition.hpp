#pragma once
#include <sphagnum/open_boundary.hpp>

namespace sphagnum {

/// What an opening prescribes for the particles beyond it. The physics is in the term files beside this one.
class Condition {
 public:
  /// `stage` is "inlet" or "outlet".
  Condition(Context& context, const Options& options, std::string stage, const Vector& inward);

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

  /// For a given `velocity`: the sum of the speeds through the face, in or out, at the points below the
  /// level.
  double summed_flow(std::span<const Vector> points, double time) const;

  enum class Supply {
    none,
    /// There is more of whatever flows in.
    backflow,
    /// There is fluid beyond the opening, whatever is in front of it.
    always
  };
  /// Now, at points that count from the origin.
  std::vector<Supply> supply(std::span<const Vector> points) const;

 private:
  Term term_for(Source file, Buffer& buffer) const;
  Term::Value value_of(const char* key, ParameterType type) const;
  std::vector<double> evaluate(const Text& formula, std::span<const Vector> points, double time) const;
  /// The inward part of the given `velocity` at each point, or zero above the level.
  std::vector<double> inflows(std::span<const Vector> points, double time) const;
  double definition(const char* name) const;

  Context& context_;
  const Options& options_;
  std::string stage_;
  Vector inward_;
};

}  // namespace sphagnum
