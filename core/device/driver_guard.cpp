#include "driver_guard.hpp"

#include <dlfcn.h>

#include <string_view>

namespace sphagnum {
namespace {

std::mutex driver_turn;

/// Any other new handler is one that the host has set meanwhile, on another thread.
bool is_of_driver(const struct sigaction& action) {
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(action.sa_handler), &found) == 0 || found.dli_fname == nullptr)
    return false;
  const std::string_view library = found.dli_fname;
  return library.find("libpocl") != std::string_view::npos ||
         library.find("libLLVM") != std::string_view::npos;
}

}  // namespace

DriverGuard::DriverGuard() : lock_(driver_turn) {
  for (std::size_t signal = 1; signal < handlers_.size(); ++signal)
    sigaction(static_cast<int>(signal), nullptr, &handlers_[signal]);
}

DriverGuard::~DriverGuard() {
  for (std::size_t signal = 1; signal < handlers_.size(); ++signal) {
    struct sigaction now{};
    sigaction(static_cast<int>(signal), nullptr, &now);
    if (now.sa_handler != handlers_[signal].sa_handler && is_of_driver(now))
      sigaction(static_cast<int>(signal), &handlers_[signal], nullptr);
  }
}

}  // namespace sphagnum
