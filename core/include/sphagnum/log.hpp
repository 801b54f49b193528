#pragma once
#include <functional>
#include <string>

namespace sphagnum {

enum class LogLevel { info, warning };
using Log = std::function<void(LogLevel, const std::string&)>;

}  // namespace sphagnum
