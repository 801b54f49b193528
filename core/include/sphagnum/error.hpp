#pragma once
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sphagnum {

/// A place in a user's file. Lines and columns count from 1; 0 means the file as a whole.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;

  /// `FILE:LINE:COLUMN`
  std::string text() const;
};

/// A run or a call failed.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the user wrote is wrong. The message says where, what, and how to mend it.
class InputError : public Error {
 public:
  InputError(const Location& where, const std::string& what);
};

/// The remedy for an unknown name: the nearest of `valid` if one is close, or else the whole list.
std::string suggestion(std::string_view unknown, const std::vector<std::string>& valid);

}  // namespace sphagnum
