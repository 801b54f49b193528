#pragma once
// Finds what first spoilt a value, in a replay of a step that failed.
#include "compiler/block.hpp"

namespace sphagnum {

struct Fault {
  /// Such as "'drag' (drag.yaml:7:3) made 'acceleration' non-finite".
  std::string what;
  const Group* group;
  std::int32_t id;
  std::int64_t step;
};

/// While a context has one, its kernels test the result of each block, and note for each particle the first
/// test that failed.
struct FaultTrace {
  struct Test {
    std::string what;
    /// The field that it tests, and what the block which wrote that has read.
    Field* field = nullptr;
    const Access* access = nullptr;
  };
  /// In the order in which they run. Their numbers count from 1.
  std::vector<Test> tests;

  /// The number of the first failed test of a value that must be finite; or, if not `is_fatal`, of any other.
  static Field& field(Group& group, bool is_fatal);
};

void begin_tracing(Context& context);
std::optional<Fault> end_tracing(Context& context);

/// Looks through the state on the host, and blames `culprit` for a value that is not finite.
std::optional<Fault> scan_for_fault(const Context& context, const std::string& culprit);

/// Whether an infinity in this field means that the run has blown up. In others it may be meant.
bool must_be_finite(const Group& group, const Field& field);

}  // namespace sphagnum
