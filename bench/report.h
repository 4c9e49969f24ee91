#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "g1/telemetry/output_file.h"

namespace g1 {

/// Where a command's answer goes: a table on standard output, and JSON where `--json` says.
/// A JSON file changes only once its new content is complete.
class Report {
 public:
  /// Throws BadInput if the file could not be written, and changes nothing.
  explicit Report(std::optional<std::string> json_path);

  [[nodiscard]] bool wants_json() const { return json_path_.has_value(); }
  [[nodiscard]] bool json_is_standard_output() const { return json_path_ == "-" || json_path_ == "/dev/stdout"; }

  /// These throw BadInput if any of it is lost.
  void deliver(std::string_view table, const std::function<void(OutputFile&)>& write_json) const;
  void deliver(std::string_view table, const nlohmann::json& json) const;

 private:
  void write_file(const std::function<void(OutputFile&)>& write_json) const;

  std::optional<std::string> json_path_;
  std::filesystem::path target_;  // with links followed
  std::filesystem::path draft_;   // beside it; empty for a pipe or a device, which cannot be replaced
};

}  // namespace g1
