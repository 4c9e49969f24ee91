// What one `g1lab run` did, and its two renderings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "g1/options/options.h"
#include "g1/telemetry/summary.h"
#include "workloads/workload.h"

namespace g1 {

enum class Outcome : std::uint8_t { ok, out_of_memory, verify_failed, interrupted };

struct RunResult {
  std::string workload;
  Parameters parameters;
  Outcome outcome = Outcome::ok;
  std::string error;                      // why it ran out of memory or failed verification
  std::optional<std::uint64_t> checksum;  // only if ok
  std::uint64_t ops_done = 0;
  double wall_ms = 0;  // from before the heap is made until it is closed
  double user_ms = 0;  // these three are the whole process's
  double system_ms = 0;
  std::size_t peak_resident_bytes = 0;
};

std::string run_table(const RunResult& run, const Summary& summary);

/// The keys that write_result() does not take from the recorder.
nlohmann::json run_json(const RunResult& run, const Options& options);

}  // namespace g1
