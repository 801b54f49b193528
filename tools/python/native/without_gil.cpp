#include "without_gil.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace sphagnum::python {
namespace {

using namespace std::chrono_literals;

/// The threads that are in a call of the library, and those of them that are in a callback. The GIL guards
/// all three.
int in_library = 0;
int in_callback = 0;
std::thread::id exiting_thread;
/// Set once the exit no longer waits for callbacks.
std::atomic<bool> has_exited = false;

bool is_left_behind() {
  return exiting_thread != std::thread::id() && exiting_thread != std::this_thread::get_id();
}

/// Counts a callback. If that outlasts the exit, its thread sleeps here until the process ends.
class Callback {
 public:
  Callback() { ++in_callback; }
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback() {
    if (has_exited && is_left_behind()) {
      if (has_returned) PyEval_SaveThread();
      while (true) std::this_thread::sleep_for(1h);
    }
    --in_callback;
  }

  /// False while CPython is ending the thread, which then does not hold the GIL.
  bool has_returned = false;
};

}  // namespace

WithoutGil::WithoutGil() {
  if (is_left_behind()) return;
  ++in_library;
  thread_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
  if (thread_ == nullptr) return;
  PyEval_RestoreThread(thread_);
  --in_library;
}

void WithoutGil::call(pybind11::handle function) {
  const pybind11::gil_scoped_acquire acquire;
  refuse_at_exit();
  Callback callback;
  PyObject* result = PyObject_CallNoArgs(function.ptr());
  callback.has_returned = true;
  if (result == nullptr) throw pybind11::error_already_set();
  Py_DECREF(result);
}

void refuse_at_exit() {
  if (!is_left_behind()) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw pybind11::error_already_set();
}

void send_threads_out() {
  exiting_thread = std::this_thread::get_id();
  // A step always ends, but a callback may wait for ever.
  const auto patience = std::chrono::steady_clock::now() + 1s;
  while (in_library > (std::chrono::steady_clock::now() < patience ? 0 : in_callback)) {
    const pybind11::gil_scoped_release release;
    std::this_thread::sleep_for(1ms);
  }
  has_exited = true;
}

}  // namespace sphagnum::python
