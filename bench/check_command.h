#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace g1 {

struct CheckRequest {
  std::string marker;                // or "all"
  std::vector<std::string> plugins;  // loaded already: they are for the command that repeats a failure
  std::vector<std::string> marker_options;
  std::string termination;  // empty: each
  std::string barrier;      // empty: each
  std::string only_case;    // a case's name, or its first parts; empty: all
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> rounds;
  std::optional<std::uint64_t> patience_seconds;
  std::optional<std::string> json;
};

/// `g1lab check`: the conformance suite. Returns the exit status. Throws BadInput.
/// It forks, so the process must not have had a heap or a gang.
int check_command(const CheckRequest& request);

}  // namespace g1
