#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "g1/options/options.h"
#include "g1/options/text.h"
#include "regions/errors.h"
#include "regions/units.h"

namespace g1::options_test {

inline constexpr Machine laptop{4, 16 * gb, 1};

inline Options parse(std::string_view command_line, const Machine& machine = laptop) {
  const auto words = split_at_spaces(command_line);
  return parse_options(std::vector<std::string>(words.begin(), words.end()), machine);
}

/// The message with which the command line is refused.
inline std::string refusal(std::string_view command_line) {
  try {
    parse(command_line);
  } catch (const BadInput& error) {
    return error.what();
  }
  return "accepted";
}

inline std::vector<std::string> skipped(const Options& options) {
  std::vector<std::string> texts;
  for (const IgnoredOption& entry : options.ignored) texts.push_back(entry.option);
  return texts;
}

/// A temporary option file.
class OptionFile {
 public:
  explicit OptionFile(std::string_view text) { std::ofstream{path_, std::ios::binary} << text; }
  OptionFile(const OptionFile&) = delete;
  OptionFile& operator=(const OptionFile&) = delete;
  ~OptionFile() { std::filesystem::remove(path_); }

  const std::string& path() const { return path_; }
  std::string argument() const { return "@" + path_; }

 private:
  static inline int files_made = 0;
  std::string path_ = testing::TempDir() + "g1lab-" + std::to_string(getpid()) + "-" + std::to_string(++files_made);
};

}  // namespace g1::options_test
