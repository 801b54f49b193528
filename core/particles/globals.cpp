#include "globals.hpp"

#include <algorithm>

namespace sphagnum {

void Global::set(std::span<const double> values) {
  std::ranges::copy(values.first(numbers.size()), numbers.begin());
  is_known = true;
}

Global& Globals::declare(const std::string& name, std::vector<double> initial) {
  std::vector<double> numbers = initial;
  return named_.try_emplace(name, Global{std::move(numbers), std::move(initial)}).first->second;
}

const Global* Globals::find(const std::string& name) const {
  const auto found = named_.find(name);
  return found == named_.end() ? nullptr : &found->second;
}

void Globals::keep(const State& state) {
  for (auto& [name, global] : named_) {
    std::vector<double> numbers = global.numbers;
    const bool is_kept = state.is_restoring() ? state.has(name) : global.is_known;
    if (is_kept) state.keep(name, numbers);
    if (!state.is_restoring()) continue;
    const bool fits = is_kept && numbers.size() == global.numbers.size();
    global.set(fits ? numbers : global.initial);
    global.is_known = fits;
  }
}

}  // namespace sphagnum
