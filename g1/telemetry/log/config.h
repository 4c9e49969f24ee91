// What the -Xlog[:selections[:output[:decorators[:options]]]] arguments ask for. Nothing here touches a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "g1/telemetry/log/decorations.h"
#include "g1/telemetry/log/topics.h"
#include "regions/units.h"

namespace g1::logging {

struct Target {
  enum class Kind : std::uint8_t { standard_output, standard_error, file };
  Kind kind = Kind::standard_output;
  std::string file_pattern;
  bool literal = false;  // a % in the pattern stands for itself

  bool operator==(const Target&) const = default;
};

struct Rotation {
  std::size_t file_count = 5;        // archives to keep; with none, the file is overwritten and grows without limit
  std::size_t file_bytes = 20 * mb;  // 0 is no limit
};

struct OutputConfig {
  Target target;
  Thresholds thresholds{};
  Decorators decorators;
  Rotation rotation;
};

struct Config {
  std::vector<OutputConfig> outputs;
  std::vector<std::string> idle_selections;  // valid for HotSpot, but no line here has their tags
};

/// Later arguments refine earlier ones for the same output. Throws BadInput.
Config parse_config(std::span<const std::string> arguments);

/// The argument, which must be valid, with standard error in place of standard output.
std::string avoid_standard_output(const std::string& argument);

}  // namespace g1::logging
