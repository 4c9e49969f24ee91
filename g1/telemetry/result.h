#pragma once

#include <nlohmann/json_fwd.hpp>

#include "g1/telemetry/output_file.h"
#include "g1/telemetry/recorder.h"

namespace g1 {

/// Rises when a key of the result is removed or changes its meaning.
inline constexpr int result_schema = 1;

/// Writes one JSON object: the keys of `run`, which tell what only the caller knows, and all that was recorded.
void write_result(OutputFile& out, const nlohmann::json& run, const Recorder& recorder);

}  // namespace g1
