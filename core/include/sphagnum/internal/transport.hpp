#pragma once
#include <sphagnum/ranks.hpp>

namespace sphagnum {

/// What carries data between ranks, and divides space among them. <sphagnum/mpi.hpp> supplies it.
class Ranks::Transport {
 public:
  struct Message {
    std::size_t rank;
    std::span<std::byte> bytes;
  };
  /// Its destructor waits until all messages have gone and come.
  class Transfer {
   public:
    virtual ~Transfer() = default;
  };

  virtual ~Transport() = default;

  virtual void max(std::span<double> values) = 0;
  virtual std::vector<std::byte> join(std::span<const std::byte> bytes) = 0;
  /// Messages between two ranks arrive in their order.
  virtual std::unique_ptr<Transfer> begin(std::span<const Message> sends,
                                          std::span<const Message> receives) = 0;
  /// Cuts space into a box for each rank, so that all hold the same weight. `points` are rows of the
  /// coordinates and a weight. It returns this rank's least and greatest x, y and z.
  virtual std::vector<double> divide(std::span<const double> points, int dimensions) = 0;

  std::size_t index = 0;
  std::size_t count = 1;
  std::size_t index_on_node = 0;
};

}  // namespace sphagnum
