// Each collective call begins with a roll call: one small maximum, the same for all kinds of call. A rank
// that has failed answers the next roll call with that news, so the others never wait for it, and no message
// is left under way.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <sphagnum/error.hpp>
#include <sphagnum/internal/transport.hpp>

#include "device/gpu_choice.hpp"

namespace sphagnum {
namespace {

/// Marks an error that all ranks are throwing.
struct Shared {};
struct SharedError : Error, Shared {
  using Error::Error;
};
struct SharedInputError : InputError, Shared {
  using InputError::InputError;
};

enum class Call { join, transport, end, max };

/// Short maxima, such as those of a step, travel with the roll call.
constexpr std::size_t roll_values = 29;

/// Each rank's text ends with a zero.
std::string first_text(std::span<const std::byte> texts) {
  const auto begin = std::ranges::find_if(texts, [](std::byte letter) { return letter != std::byte{}; });
  return begin == texts.end() ? "" : reinterpret_cast<const char*>(&*begin);
}

std::span<const std::byte> with_zero(const std::string& text) {
  return std::as_bytes(std::span(text.c_str(), text.size() + 1));
}

/// `purpose` tells calls apart. `failure` is this rank's message, after `i` for bad input or else `e`.
void call_roll(Ranks::Transport& transport, std::size_t purpose, std::span<double> values = {},
               const std::string& failure = {}) {
  const auto code = static_cast<double>(purpose);
  std::array<double, 3 + roll_values> roll{failure.empty() ? 0.0 : 1.0, code, -code};
  std::ranges::copy(values, roll.begin() + 3);
  transport.max(roll);
  if (roll[0] > 0) {
    const std::string first = first_text(transport.join(with_zero(failure)));
    if (first[0] == 'i') throw SharedInputError({}, first.substr(1));
    throw SharedError(first.substr(1));
  }
  if (roll[1] != -roll[2])
    throw SharedError("the ranks are out of step; all must run the same scene, and make the same calls");
  std::copy_n(roll.begin() + 3, values.size(), values.begin());
}

std::size_t purpose_of(Call call, std::size_t length = 0) { return static_cast<std::size_t>(call) + length; }

}  // namespace

Ranks::Ranks(std::shared_ptr<Transport> transport) {
  if (transport->count > 1) transport_ = std::move(transport);
}

std::size_t Ranks::index() const { return is_split() ? transport_->index : 0; }
std::size_t Ranks::count() const { return is_split() ? transport_->count : 1; }

Device Ranks::device(std::string_view choice, CodeForm form) const {
  if (!is_split() || (!choice.empty() && choice != "gpu")) return Device(choice, form);
  const std::vector<std::size_t> gpus = preferred_gpus();
  if (gpus.empty()) return Device(choice, form);
  return Device(std::to_string(gpus[transport_->index_on_node % gpus.size()]), form);
}

std::vector<double> Ranks::max(std::vector<double> values) const {
  if (!is_split()) return values;
  // A maximum might drop it on some ranks only.
  std::ranges::replace_if(
      values, [](double value) { return std::isnan(value); }, std::numeric_limits<double>::infinity());
  const bool is_short = values.size() <= roll_values;
  call_roll(*transport_, purpose_of(Call::max, values.size()),
            std::span(values).first(is_short ? values.size() : 0));
  if (!is_short) transport_->max(values);
  return values;
}

std::vector<double> Ranks::sum(std::vector<double> values) const {
  const std::size_t size = values.size();
  values = join(std::move(values));
  for (std::size_t k = size; size > 0 && k < values.size(); ++k) values[k % size] += values[k];
  values.resize(size);
  return values;
}

std::size_t Ranks::sum(std::size_t value) const {
  if (!is_split()) return value;
  const std::vector<std::size_t> all = join(std::vector{value});
  return std::reduce(all.begin(), all.end());
}

std::size_t Ranks::sum_before(std::size_t value) const {
  const std::vector<std::size_t> all = join(std::vector{value});
  return std::reduce(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(index()));
}

std::vector<std::byte> Ranks::join_bytes(std::span<const std::byte> bytes) const {
  call_roll(*transport_, purpose_of(Call::join));
  return transport_->join(bytes);
}

std::vector<std::byte> Ranks::collect_bytes(std::span<std::byte> bytes) const {
  const std::vector<std::size_t> sizes = join(std::vector{bytes.size()});
  std::vector<std::byte> all(index() == 0 ? std::reduce(sizes.begin(), sizes.end()) : 0);
  std::vector<Transport::Message> receives;
  for (std::span rest(all); !rest.empty(); rest = rest.subspan(receives.back().bytes.size()))
    receives.push_back({receives.size(), rest.first(sizes[receives.size()])});
  transport().begin(std::array{Transport::Message{0, bytes}}, receives);
  return all;
}

std::string Ranks::first(std::string text) const {
  return is_split() ? first_text(join_bytes(with_zero(text))) : std::move(text);
}

Ranks::Transport& Ranks::transport() const {
  call_roll(*transport_, purpose_of(Call::transport));
  return *transport_;
}

void Ranks::together(const std::function<void()>& work) const {
  if (!is_split()) return work();
  std::string failure;
  try {
    work();
  } catch (const Shared&) {
    throw;
  } catch (const std::bad_alloc&) {
    failure = "erank " + std::to_string(index()) + " ran out of memory; use more nodes, or widen the spacing";
  } catch (const std::exception& error) {
    failure = (dynamic_cast<const InputError*>(&error) != nullptr ? "i" : "e") + std::string(error.what());
  }
  call_roll(*transport_, purpose_of(Call::end), {}, failure);
}

Array part_of_sequence(const Device& device, std::size_t size, const Ranks& ranks) {
  const std::size_t first = start_of_part(size, ranks.index(), ranks.count());
  std::vector<std::uint32_t> part(start_of_part(size, ranks.index() + 1, ranks.count()) - first);
  std::iota(part.begin(), part.end(), first);
  return {device, part};
}

}  // namespace sphagnum
