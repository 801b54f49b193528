#pragma once
// What the algorithms share: how an array is dealt out to work-groups, and checks of their arguments.
#include <sphagnum/work_groups.hpp>

namespace sphagnum {

/// Rows cut into `count` chunks of `size`, of which the last may be shorter. There is at least one.
struct Chunks {
  static constexpr std::size_t any_count = std::size_t{1} << 32U;

  /// At most `most` chunks, each a multiple of `grain` rows. Throws if `uint32` cannot index the rows.
  Chunks(std::size_t rows, std::size_t grain, std::size_t most);
  /// The usual cut. It depends on the rows and the code's shape alone, and so does the order of a sum.
  Chunks(const Device& device, std::size_t rows);

  std::size_t size;
  std::size_t count;
};

/// A kernel that follows group.cl, in the device's shape.
class GroupKernel {
 public:
  /// The work-items of a group in the GPU's shape, where the device allows as many. The CPU's has one.
  static constexpr std::size_t gpu_group_size = 256;

  /// `number` is the type of that name in the sources.
  GroupKernel(const Device& device, const std::vector<Source>& sources, const std::string& name,
              const Defines& defines = {}, Scalar number = Scalar::uint32);

  std::size_t group_size() const { return sized_.group_size; }
  void launch(std::size_t groups, std::span<const Argument> arguments) const {
    sized_.kernel.launch(groups * group_size(), group_size(), arguments);
  }
  void launch(std::size_t groups, std::initializer_list<Argument> arguments) const {
    launch(groups, std::span(arguments.begin(), arguments.size()));
  }

 private:
  SizedKernel sized_;
};

/// These throw an Error that begins with `what`, such as "take: the indices".
void expect_one_component(const Array& array, std::string_view what);
void expect_indices(const Array& indices, std::string_view what);
/// Waits.
void expect_indices_below(const Array& indices, std::size_t limit, std::string_view what);

}  // namespace sphagnum
