#pragma once

#include "bench/logs/gc_log.h"
#include "g1/telemetry/output_file.h"

namespace g1::logs {

/// The result of `g1lab stats`, as docs/stats.md describes it.
void write_json(OutputFile& out, const GcLog& log, const RunStatistics& statistics);

}  // namespace g1::logs
