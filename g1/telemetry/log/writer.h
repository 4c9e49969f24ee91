#pragma once

#include <fmt/core.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "g1/telemetry/log/config.h"
#include "g1/telemetry/log/rotating_file.h"

namespace g1::logging {

/// Decorates each line for the outputs that selected it. A line that none selected is never formatted.
class Writer {
 public:
  /// Opens the outputs, once all are known to be writable. Throws BadInput.
  explicit Writer(const Config& config);

  /// The time of day at uptime 0.
  void set_origin(std::chrono::system_clock::time_point wall_time);

  /// The lines that follow carry this uptime, and begin with `GC(id)` if there is one.
  void at(double time_ms, std::optional<unsigned> gc_id = std::nullopt);

  template <class... Args>
  void line(Level level, Topic topic, fmt::format_string<Args...> format, Args&&... args) {
    write(level, topic, format, fmt::make_format_args(args...));
  }
  template <class... Args>
  void info(Topic topic, fmt::format_string<Args...> format, Args&&... args) {
    write(Level::info, topic, format, fmt::make_format_args(args...));
  }
  template <class... Args>
  void debug(Topic topic, fmt::format_string<Args...> format, Args&&... args) {
    write(Level::debug, topic, format, fmt::make_format_args(args...));
  }
  template <class... Args>
  void trace(Topic topic, fmt::format_string<Args...> format, Args&&... args) {
    write(Level::trace, topic, format, fmt::make_format_args(args...));
  }

  [[nodiscard]] bool wants(Level level, Topic topic) const;
  void flush();

 private:
  struct Output {
    Thresholds thresholds;
    Columns columns;
    RotatingFile file;

    [[nodiscard]] bool wants(Level level, Topic topic) const {
      return level >= thresholds[static_cast<std::size_t>(topic)];
    }
  };

  void write(Level level, Topic topic, fmt::string_view format, fmt::format_args args);

  std::vector<Output> outputs_;
  std::chrono::system_clock::time_point wall_origin_;
  std::chrono::steady_clock::time_point steady_origin_;
  std::chrono::nanoseconds uptime_{};
  std::optional<unsigned> gc_id_;
  std::string line_;
};

}  // namespace g1::logging
