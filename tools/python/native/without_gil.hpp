#pragma once
// Working without the GIL, safely even if the interpreter exits meanwhile. CPython ends a daemon thread that
// asks for the GIL after that, in a way that aborts a process with C++ frames on the thread's stack. So at
// exit such threads are first sent out of the library with SystemExit.
#include <pybind11/pybind11.h>

namespace sphagnum::python {

/// Releases the GIL for as long as it lives. Once the exit has begun it keeps the GIL, so the exit waits for
/// it.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

  /// Calls a Python function from within the life of one.
  static void call(pybind11::handle function);

 private:
  PyThreadState* thread_ = nullptr;
};

/// For `atexit`: waits until other threads have left the library.
void send_threads_out();
/// From then on, raises SystemExit in all other threads.
void refuse_at_exit();

}  // namespace sphagnum::python
