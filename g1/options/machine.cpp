#include "g1/options/machine.h"

#include "concurrent/topology.h"

namespace g1 {

Machine this_machine() { return {available_cpus(), available_memory_bytes(), numa_node_count()}; }

}  // namespace g1
