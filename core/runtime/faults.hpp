#pragma once
// Finds what first spoilt a value, in a replay of a step that failed.
#include "compiler/transform.hpp"

namespace sphagnum {

struct Fault {
  /// Such as "'drag' (drag.yaml:7:3) made 'acceleration' non-finite".
  std::string what;
  const Group* group;
  std::int32_t id;
  std::int64_t step;
};

/// Has kernels test the result of each block, and note for each particle the first test that failed.
class FaultTrace : public Transform {
 public:
  explicit FaultTrace(const Model& model) : model_(model) {}

  std::unique_ptr<Extension> extend(const Work& work) override;
  /// What the kernels have found.
  std::optional<Fault> first_fault() const;

 private:
  class Tests;
  struct Test {
    std::string what;
    /// The field that it tests, and what the block which wrote that has read.
    Field* field = nullptr;
    const Access* access = nullptr;
  };

  const Model& model_;
  /// In the order in which they run. Their numbers count from 1.
  std::vector<Test> tests_;
};

/// Looks through the state on the host, and blames `culprit` for a value that is not finite.
std::optional<Fault> scan_for_fault(const Model& model, const std::string& culprit);

}  // namespace sphagnum
