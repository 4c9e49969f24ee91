#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace g1 {

/// A test that runs in an empty directory of its own.
class ScratchTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(::mkdtemp(directory_.data()), nullptr);
    std::filesystem::current_path(directory_);
  }

  void TearDown() override {
    std::filesystem::current_path(earlier_);
    std::filesystem::remove_all(directory_);
  }

  static std::string read(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  static void write(const std::string& path, const std::string& text) { std::ofstream(path) << text; }

  static std::set<std::string> files() {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(".")) names.insert(entry.path().filename().string());
    return names;
  }

 private:
  std::filesystem::path earlier_ = std::filesystem::current_path();
  std::string directory_ = testing::TempDir() + "g1lab-XXXXXX";
};

}  // namespace g1
