#pragma once
#include "allowance.hpp"

namespace sphagnum::regression {

/// The first thing that differs in one series or table.
struct Difference {
  double time;
  std::string message;
  /// Of frames: each point, with how far it is off.
  std::optional<Frame> points;
};

struct Comparison {
  /// The earliest first.
  std::vector<Difference> differences;
  /// The greatest difference as a fraction of its allowance, and whose it is.
  double closest = 0;
  std::string closest_name;
};

/// `record` comes from `simulation`, whose longest step is given.
Comparison compare(const Record& record, const Record& baseline, const Plan& plan,
                   const Allowances& allowances, const Simulation& simulation, double longest_step);

}  // namespace sphagnum::regression
