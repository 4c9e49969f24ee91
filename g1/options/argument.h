#pragma once

#include <string>
#include <string_view>

namespace g1 {

inline constexpr std::string_view command_line_place = "command line";

/// One JVM option, and where it was written.
struct Argument {
  std::string text;
  std::string where;             ///< `command_line_place` or "FILE:LINE".
  std::string skip_reason = {};  ///< Set if its surroundings already rule it out, as a version prefix can.
  bool warn = false;             ///< Whether the user probably expects it to apply all the same.

  bool from_file() const { return where != command_line_place; }

  /// "WHERE: TEXT: `remark`", without the place on the command line.
  std::string message(std::string_view remark) const;

  /// Throws BadInput.
  [[noreturn]] void refuse(std::string_view problem) const;
};

/// Whether `text` holds a variable that a shell or a template engine should have replaced.
bool has_template(std::string_view text);

}  // namespace g1
