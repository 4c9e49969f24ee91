#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include "g1/telemetry/log/config.h"
#include "g1/telemetry/output_file.h"

namespace g1::logging {

/// A log file, with a ring of archives named FILE.0, FILE.1 and so on. Every failure throws BadInput.
class RotatingFile {
 public:
  /// An existing file becomes the first unused archive, or else replaces the oldest. A pipe, a device or a symbolic
  /// link stays where it is, and is never rotated.
  RotatingFile(std::filesystem::path path, Rotation rotation);
  /// A standard stream.
  explicit RotatingFile(OutputFile stream);

  void write(std::string_view line);
  void flush() { file_.flush(); }

 private:
  [[nodiscard]] std::filesystem::path archive_path(std::size_t index) const;
  [[nodiscard]] std::size_t unused_or_oldest_archive() const;
  OutputFile start_file();

  std::filesystem::path path_;
  Rotation rotation_;
  std::size_t next_archive_ = 0;
  std::size_t written_bytes_ = 0;
  OutputFile file_;
};

}  // namespace g1::logging
