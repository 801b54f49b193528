#pragma once
#include <cmath>

#include "solid.hpp"

namespace sphagnum {

/// The layer of fluid that moves with a body, a quarter of the support thick.
///
/// A body's pressure holds its last acceleration, so the skin's inertia answers one step late. If the skin
/// outweighs the body, each answer is greater than the last. A running mean over `smoothing_steps` takes that
/// inertia implicitly, and loses no momentum. It can be taken in two places:
/// - Of the load F. The body's mass m then feels it a time T late, and gains the power T F^2 / m. That is
///   small unless the body is light.
/// - Of the acceleration that the fluid sees. The skin's mass M then answers late, and takes the power
///   T M a^2 out. A light body does this, and so feels each load in full, for which it needs a shorter step.
struct Skin {
  /// Its inertia over the body's, for the move or turn in which that is greatest; 1 if that is less.
  double ratio = 1;
  bool is_light = false;

  double smoothing_steps() const { return ratio - 1; }
  /// The share of a step that the body can follow. The scheme's step suits a mass like the skin's on the
  /// spring of the fluid's pressure, and a light body swings on that spring faster by the root of `ratio`.
  double step_share() const { return is_light ? 1 / std::sqrt(ratio) : 1; }
};

/// `outer` are the body's outer arms. It warns of a body that is light only in its turns.
Skin skin_of(const Context& context, const Solid& body, const std::vector<Vector>& outer);

}  // namespace sphagnum
