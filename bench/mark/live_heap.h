#pragma once

#include "bench/mark/object_graph.h"
#include "workloads/workload.h"

namespace g1 {

/// Runs a workload, and returns what is reachable when all its threads have taken their steps, in address order.
/// Throws BadInput, OutOfMemory or VerifyFailed.
ObjectGraph live_heap_of(const Workload& workload, const Parameters& parameters, const Settings& settings);

}  // namespace g1
