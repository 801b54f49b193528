#include "testing.hpp"

#include <cstdlib>

const sphagnum::Device& test_device(sphagnum::CodeForm form) {
  // Never destroyed: a driver may be gone by the time that static objects are.
  static auto& devices = *new std::map<sphagnum::CodeForm, sphagnum::Device>;
  const char* choice = std::getenv("SPHAGNUM_TEST_DEVICE");
  return devices.try_emplace(form, choice != nullptr ? choice : "", form).first->second;
}
