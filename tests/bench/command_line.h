// Runs the g1lab command in a child process, in a scratch folder.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bench/command_line.h"
#include "tests/g1/telemetry/scratch.h"

namespace g1 {

struct Exit {
  int status;
  std::string out;
  std::string err;
};

class CommandLine : public ScratchTest {
 public:
  /// Starts the program in a child process, which first calls `prepare`.
  static pid_t start(const std::string& arguments, const std::function<void()>& prepare = [] {}) {
    std::istringstream text("g1lab " + arguments);
    const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
    std::vector<const char*> argv;
    for (const std::string& word : words) argv.push_back(word.c_str());
    std::fflush(nullptr);
    const pid_t child = ::fork();
    if (child != 0) return child;
    if (std::freopen("out", "w", stdout) == nullptr || std::freopen("err", "w", stderr) == nullptr) std::abort();
    prepare();
    const int status = run_command_line(static_cast<int>(argv.size()), argv.data());
    std::fflush(nullptr);
    std::_Exit(status);
  }

  static Exit finish(pid_t child) {
    int status = 0;
    ::waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read("out"), read("err")};
  }

  static Exit run(const std::string& arguments) { return finish(start(arguments)); }

  static nlohmann::json json_of(const std::string& arguments) {
    const Exit exit = run(arguments + " --json -");
    EXPECT_EQ(exit.status, 0) << exit.err;
    return nlohmann::json::parse(exit.out);
  }
};

}  // namespace g1
