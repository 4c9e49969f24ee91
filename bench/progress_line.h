#pragma once

#include <functional>
#include <string>
#include <thread>

namespace g1 {

/// While it lives, one line on standard error shows the latest `text()`. Unless that is a terminal, it does nothing.
class ProgressLine {
 public:
  explicit ProgressLine(std::function<std::string()> text);

 private:
  std::jthread thread_;
};

}  // namespace g1
