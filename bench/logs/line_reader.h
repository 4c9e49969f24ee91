#pragma once

#include <zlib.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace g1::logs {

/// The lines of a file, gzipped or not. The path - is standard input. Failures throw BadInput.
class LineReader {
 public:
  explicit LineReader(const std::string& path);

  /// Without blanks at its end, and valid until the next call. A line longer than the buffer comes in parts.
  std::optional<std::string_view> next();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Its gzip data ends early, as in a copy that was interrupted.
  [[nodiscard]] bool cut_off() const { return cut_off_; }

 private:
  /// Returns false at the end of the file, or if the buffer is full.
  bool refill();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{256} << 10U);
  std::string_view unread_;
  bool cut_off_ = false;
};

}  // namespace g1::logs
