// The bracketed columns in front of a line.
#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "g1/telemetry/log/topics.h"

namespace g1::logging {

inline constexpr std::size_t decorator_count = 12;
using Decorators = std::bitset<decorator_count>;

/// Reads a list of long or short names, or `none`. An empty list is `uptime,level,tags`. Throws BadInput.
Decorators parse_decorators(std::string_view list);

/// What the decorators can say about one line.
struct Stamp {
  std::chrono::nanoseconds uptime{};
  std::chrono::system_clock::time_point wall_time;
  std::chrono::steady_clock::time_point steady_time;
  Level level{};
  Topic topic{};
};

/// The columns of one output. They have a fixed order, and each is padded to the widest value that it has held.
class Columns {
 public:
  explicit Columns(Decorators shown) : shown_(shown) {}

  /// Appends them to `line`, and a space if there are any.
  void append(const Stamp& stamp, std::string& line);

 private:
  Decorators shown_;
  std::array<std::size_t, decorator_count> widths_{};
};

/// Replaces %p by the process id, %t by the local time and %hn by the host's name.
std::string expand_file_name(std::string pattern);

}  // namespace g1::logging
