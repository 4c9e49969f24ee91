#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace g1 {

/// Buffered output that never loses text silently: every failure throws BadInput with the file's name and the cause.
class OutputFile {
 public:
  /// Creates or empties the file. Messages call it `name`.
  OutputFile(const std::filesystem::path& path, std::string name);
  static OutputFile standard_output();
  static OutputFile standard_error();

  void write(std::string_view text);
  void flush();
  /// The last call. The destructor closes too, but cannot report a failure.
  void close();

 private:
  using Handle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  OutputFile(Handle file, std::string name);

  std::string name_;
  Handle file_;
};

/// Throws BadInput, which calls the file `name`, unless `path` can be opened for writing. Leaves it as it was.
void require_writable(const std::filesystem::path& path, std::string_view name);

/// Replaces `to` in one step. Throws BadInput.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace g1
