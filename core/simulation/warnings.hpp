#pragma once
#include <algorithm>
#include <sphagnum/log.hpp>
#include <vector>

namespace sphagnum {

/// The warnings of a run, each once and in order, for `run.json`.
class Warnings {
 public:
  /// A log that notes the warnings, and passes all messages on. It must not outlive this object.
  Log noting(Log log) {
    return [this, log = std::move(log)](LogLevel level, const std::string& message) {
      if (level == LogLevel::warning) add(message);
      log(level, message);
    };
  }

  /// Puts those that the run gave before it was resumed in front.
  void follow(std::vector<std::string> earlier) {
    texts_.swap(earlier);
    for (const std::string& text : earlier) add(text);
  }

  const std::vector<std::string>& texts() const { return texts_; }

 private:
  void add(const std::string& text) {
    if (std::ranges::find(texts_, text) == texts_.end()) texts_.push_back(text);
  }

  std::vector<std::string> texts_;
};

}  // namespace sphagnum
