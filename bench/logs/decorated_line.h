#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace g1::logs {

enum class Clock : std::uint8_t {
  none,
  uptime,
  wall,
  nanos,  // timenanos or uptimenanos, which look the same
};

/// When a line was written, by the best clock that it shows.
struct Stamp {
  Clock clock = Clock::none;
  double ms = 0;
  std::optional<double> wall_ms{};  // since 1970
};

struct DecoratedLine {
  Stamp stamp;
  bool has_level = false;  // in HotSpot's spelling
  std::string_view message;
};

/// Skips what stands before the decorators, such as a container's prefix or another program's unfinished line.
DecoratedLine split_decorators(std::string_view line);

}  // namespace g1::logs
