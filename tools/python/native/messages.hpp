#pragma once
#include <pybind11/pybind11.h>

#include <mutex>
#include <sphagnum/context.hpp>
#include <utility>

namespace sphagnum::python {

/// Keeps what the library logs, from any thread and without the GIL, until Python takes it.
class Messages {
 public:
  /// It must not outlive this object.
  Log log() {
    return [this](LogLevel level, const std::string& message) {
      const std::scoped_lock lock(use_);
      kept_.emplace_back(level == LogLevel::warning, message);
    };
  }

  /// For each message, whether it is a warning, and its bytes.
  pybind11::list take() {
    std::unique_lock lock(use_);
    const auto taken = std::exchange(kept_, {});
    lock.unlock();
    pybind11::list list;
    for (const auto& [is_warning, text] : taken)
      list.append(pybind11::make_tuple(is_warning, pybind11::bytes(text)));
    return list;
  }

 private:
  std::mutex use_;
  std::vector<std::pair<bool, std::string>> kept_;
};

}  // namespace sphagnum::python
