#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "g1/telemetry/recorder.h"

namespace g1 {

/// The folder of `--out`. If the run never gets as far as `fill`, it is left as it was found.
class OutputFolder {
 public:
  /// Makes the folder, or takes an empty one. Throws BadInput if it holds anything or cannot be written.
  explicit OutputFolder(const std::string& path);
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  [[nodiscard]] std::filesystem::path log_path() const;
  /// Throws BadInput if `file`, which `option` names, is one of the folder's own.
  void refuse_own_file(const std::filesystem::path& file, std::string_view option) const;

  /// Writes all but the log. The result comes last and at once, so a folder that has it is whole. Throws BadInput.
  void fill(const Recorder& recorder, Instant origin, const std::function<void(OutputFile&)>& write_result);

 private:
  std::filesystem::path path_;
  bool created_ = false;
  bool filled_ = false;
};

}  // namespace g1
