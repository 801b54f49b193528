#include <csignal>

#include "commands.hpp"

namespace sphagnum::cli {
namespace {

volatile std::sig_atomic_t received_signal = 0;

void note_signal(int signal) {
  received_signal = signal;
  // The other two may come twice unasked, from a terminal and its shell or from a scheduler and its launcher.
  if (signal == SIGINT || signal == SIGTERM) std::signal(signal, SIG_DFL);
}

}  // namespace

void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, note_signal);
  // Under `nohup` it is ignored, and must stay so.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, note_signal);
}

int caught_signal() { return received_signal; }

}  // namespace sphagnum::cli
