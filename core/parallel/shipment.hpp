#pragma once
// Rows of arrays, on their way from one rank's device to another's.
#include <sphagnum/internal/transport.hpp>
#include <sphagnum/state.hpp>

namespace sphagnum {

/// Which rows go to each rank, and how many come from it.
struct Routes {
  explicit Routes(const Device& device) : rows(device, Scalar::uint32) {}
  /// Collective.
  Routes(const Device& device, const Ranks& ranks,
         const std::vector<std::vector<std::uint32_t>>& rows_by_rank);

  std::size_t arrivals() const;
  void keep(const State& state);

  /// One rank after another.
  Array rows;
  std::vector<std::uint64_t> sent;
  std::vector<std::uint64_t> received;
};

/// It keeps its memory from one use to the next.
class Shipment {
 public:
  /// Forgets the last use.
  void clear();
  /// Waits for the device.
  void add(const Array& values, const Routes& routes);
  void add(std::span<const std::byte> rows, std::size_t row_bytes, const Routes& routes);
  /// Collective. It returns while the rows are under way.
  void send(const Ranks& ranks);
  /// Waits, and gives what has come for the array that was added at that place.
  std::span<const std::byte> arrived(std::size_t place);

  /// So far.
  std::size_t sent_bytes() const { return sent_bytes_; }

 private:
  struct Parcel {
    std::vector<std::byte> leaving;
    std::vector<std::byte> arriving;
  };

  Parcel& add_parcel(std::size_t row_bytes, const Routes& routes);

  std::vector<Parcel> parcels_;
  std::size_t used_ = 0;
  std::size_t sent_bytes_ = 0;
  std::vector<Ranks::Transport::Message> sends_;
  std::vector<Ranks::Transport::Message> receives_;
  /// Last, so that it ends before its memory does.
  std::unique_ptr<Ranks::Transport::Transfer> transfer_;
};

}  // namespace sphagnum
