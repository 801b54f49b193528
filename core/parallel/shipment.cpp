#include "shipment.hpp"

#include <algorithm>
#include <numeric>
#include <sphagnum/algorithm.hpp>

namespace sphagnum {
namespace {

using Messages = std::vector<Ranks::Transport::Message>;

void add_messages(Messages& messages, std::span<std::byte> bytes, std::span<const std::uint64_t> counts,
                  std::size_t row_bytes) {
  for (std::size_t rank = 0; rank < counts.size(); ++rank) {
    if (counts[rank] > 0) messages.push_back({rank, bytes.first(counts[rank] * row_bytes)});
    bytes = bytes.subspan(counts[rank] * row_bytes);
  }
}

}  // namespace

Routes::Routes(const Device& device, const Ranks& ranks,
               const std::vector<std::vector<std::uint32_t>>& rows_by_rank)
    : rows(device, Scalar::uint32), received(ranks.count()) {
  std::vector<std::uint32_t> all;
  for (const std::vector<std::uint32_t>& some : rows_by_rank) {
    all.insert(all.end(), some.begin(), some.end());
    sent.push_back(some.size());
  }
  rows.write(all);
  const std::vector<std::uint64_t> ones(ranks.count(), 1);
  Messages sends;
  Messages receives;
  add_messages(sends, std::as_writable_bytes(std::span(sent)), ones, sizeof(std::uint64_t));
  add_messages(receives, std::as_writable_bytes(std::span(received)), ones, sizeof(std::uint64_t));
  ranks.transport().begin(sends, receives);
}

std::size_t Routes::arrivals() const { return std::reduce(received.begin(), received.end()); }

void Routes::keep(const State& state) {
  state.keep("rows", rows);
  state.keep("sent", sent);
  state.keep("received", received);
}

void Shipment::clear() {
  transfer_.reset();
  used_ = 0;
  sends_.clear();
  receives_.clear();
}

Shipment::Parcel& Shipment::add_parcel(std::size_t row_bytes, const Routes& routes) {
  if (used_ == parcels_.size()) parcels_.emplace_back();
  Parcel& parcel = parcels_[used_++];
  parcel.leaving.resize(routes.rows.size() * row_bytes);
  parcel.arriving.resize(routes.arrivals() * row_bytes);
  add_messages(sends_, parcel.leaving, routes.sent, row_bytes);
  add_messages(receives_, parcel.arriving, routes.received, row_bytes);
  sent_bytes_ += parcel.leaving.size();
  return parcel;
}

void Shipment::add(const Array& values, const Routes& routes) {
  Parcel& parcel = add_parcel(values.row_bytes(), routes);
  if (!routes.rows.empty()) gather(values, routes.rows).read_bytes(0, parcel.leaving);
}

void Shipment::add(std::span<const std::byte> rows, std::size_t row_bytes, const Routes& routes) {
  auto next = add_parcel(row_bytes, routes).leaving.begin();
  for (const std::uint32_t row : routes.rows.read<std::uint32_t>())
    next = std::ranges::copy(rows.subspan(row * row_bytes, row_bytes), next).out;
}

void Shipment::send(const Ranks& ranks) { transfer_ = ranks.transport().begin(sends_, receives_); }

std::span<const std::byte> Shipment::arrived(std::size_t place) {
  transfer_.reset();
  return parcels_[place].arriving;
}

}  // namespace sphagnum
