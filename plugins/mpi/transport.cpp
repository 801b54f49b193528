#include <algorithm>
#include <chrono>
#include <limits>
#include <sphagnum/error.hpp>
#include <sphagnum/internal/transport.hpp>
#include <sphagnum/mpi.hpp>
#include <thread>

#include "bisection.hpp"

namespace sphagnum {
namespace {

/// MPI counts in an int.
constexpr std::size_t longest_message = std::size_t{1} << 30U;

/// MPI's own wait spins, on a core that the threads of a CPU device need. Waking from a sleep is slow, so
/// only a wait longer than those within a step sleeps.
void wait_politely(std::span<MPI_Request> requests) {
  using namespace std::chrono_literals;
  const auto begin = std::chrono::steady_clock::now();
  for (int is_done = 0;;) {
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &is_done, MPI_STATUSES_IGNORE);
    if (is_done != 0) return;
    const auto waited = std::chrono::steady_clock::now() - begin;
    waited < 20ms ? std::this_thread::yield()
                  : std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 256, 1ms));
  }
}

struct Requests : Ranks::Transport::Transfer {
  Requests() = default;
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;
  ~Requests() override { wait_politely(all); }

  MPI_Request* next() { return &all.emplace_back(); }

  std::vector<MPI_Request> all;
};

class MpiTransport : public Ranks::Transport {
 public:
  explicit MpiTransport(MPI_Comm communicator) {
    MPI_Comm_dup(communicator, &communicator_);
    // A rank that went on after a lost message would leave the others waiting.
    MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    const auto ask = [](int (*question)(MPI_Comm, int*), MPI_Comm of) {
      int answer = 0;
      question(of, &answer);
      return static_cast<std::size_t>(answer);
    };
    index = ask(MPI_Comm_rank, communicator_);
    count = ask(MPI_Comm_size, communicator_);
    index_on_node = ask(MPI_Comm_rank, node);
    MPI_Comm_free(&node);
  }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;
  ~MpiTransport() override {
    int is_over = 0;
    MPI_Finalized(&is_over);
    if (is_over == 0) MPI_Comm_free(&communicator_);
  }

  void max(std::span<double> values) override {
    MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX,
                   communicator_, Requests().next());
  }

  std::vector<std::byte> join(std::span<const std::byte> bytes) override {
    const std::uint64_t own = bytes.size();
    std::vector<std::uint64_t> all(count);
    MPI_Iallgather(&own, 1, MPI_UINT64_T, all.data(), 1, MPI_UINT64_T, communicator_, Requests().next());
    std::vector<int> sizes;
    std::vector<int> starts;
    std::uint64_t total = 0;
    for (const std::uint64_t size : all) {
      if (total + size > std::numeric_limits<int>::max())
        throw Error("more than 2 GB would have to be gathered on every rank");
      sizes.push_back(static_cast<int>(size));
      starts.push_back(static_cast<int>(total));
      total += size;
    }
    std::vector<std::byte> joined(total);
    MPI_Iallgatherv(bytes.data(), sizes[index], MPI_BYTE, joined.data(), sizes.data(), starts.data(),
                    MPI_BYTE, communicator_, Requests().next());
    return joined;
  }

  std::unique_ptr<Transfer> begin(std::span<const Message> sends,
                                  std::span<const Message> receives) override {
    auto requests = std::make_unique<Requests>();
    const auto post = [&](std::span<const Message> messages, const auto& call) {
      for (const auto& [rank, bytes] : messages) {
        for (std::size_t first = 0; first < bytes.size(); first += longest_message)
          call(&bytes[first], static_cast<int>(std::min(bytes.size() - first, longest_message)), MPI_BYTE,
               static_cast<int>(rank), 0, communicator_, requests->next());
      }
    };
    post(receives, MPI_Irecv);
    post(sends, MPI_Isend);
    return requests;
  }

  std::vector<double> divide(std::span<const double> points, int dimensions) override {
    return bisect(communicator_, points, dimensions);
  }

 private:
  MPI_Comm communicator_ = MPI_COMM_NULL;
};

}  // namespace

Ranks ranks_of(MPI_Comm communicator) {
  int is_ready = 0;
  MPI_Initialized(&is_ready);
  if (is_ready == 0) throw Error("MPI is not initialised; call MPI_Init before ranks_of");
  return Ranks(std::make_shared<MpiTransport>(communicator));
}

}  // namespace sphagnum
