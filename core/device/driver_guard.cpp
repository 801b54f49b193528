#include "driver_guard.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>

#include <algorithm>
#include <span>

namespace sphagnum {
namespace {

std::mutex driver_turn;

/// Where the program or library that holds an address is loaded; null if none does.
const void* module_of(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

const void* module_of(const struct sigaction& action) {
  return module_of(reinterpret_cast<const void*>(action.sa_handler));
}

/// Whether another thread of the host, and not a driver, has made this change. Drivers and their compilers go
/// by any name, so it is the host's code that is recognised: the program, and libraries that had a handler.
bool is_by_host(const struct sigaction& old, const struct sigaction& now,
                std::span<const struct sigaction> all_old) {
  if (now.sa_handler == old.sa_handler) return false;
  // This takes no handler away, and network libraries do it to SIGPIPE at any time.
  if (now.sa_handler == SIG_IGN) return old.sa_handler == SIG_DFL;
  const void* module = module_of(now);
  if (module == nullptr) return false;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the program's entry point as a number.
  return module == module_of(reinterpret_cast<const void*>(getauxval(AT_ENTRY))) ||
         std::ranges::any_of(all_old, [&](const auto& action) { return module_of(action) == module; });
}

}  // namespace

DriverGuard::DriverGuard() : lock_(driver_turn) {
  for (std::size_t signal = 1; signal < handlers_.size(); ++signal)
    sigaction(static_cast<int>(signal), nullptr, &handlers_[signal]);
  // LLVM's handler passes other signals on, but swallows this one. So it waits until the host's is back.
  sigset_t held{};
  sigemptyset(&held);
  sigaddset(&held, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &held, &mask_);
}

DriverGuard::~DriverGuard() {
  for (std::size_t signal = 1; signal < handlers_.size(); ++signal) {
    const struct sigaction& old = handlers_[signal];
    struct sigaction now{};
    sigaction(static_cast<int>(signal), nullptr, &now);
    const bool is_changed = now.sa_handler != old.sa_handler || now.sa_flags != old.sa_flags;
    if (is_changed && !is_by_host(old, now, handlers_)) sigaction(static_cast<int>(signal), &old, nullptr);
  }
  pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

}  // namespace sphagnum
