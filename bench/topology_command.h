#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "concurrent/topology.h"
#include "g1/options/settings.h"

namespace g1 {

/// What `g1lab topology` shows people: the machine, and where a heap with these settings puts its workers.
std::string topology_table(const Topology& topology, const Settings& settings);

/// The same, for `--json`.
nlohmann::json topology_json(const Topology& topology, const Settings& settings);

}  // namespace g1
