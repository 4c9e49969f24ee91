#pragma once

#include <deque>
#include <string>
#include <vector>

#include "bench/logs/stretch.h"

namespace g1::logs {

/// Adds a file's stretches, a new one wherever a process starts or time or the GC ids jump.
/// Throws BadInput if it cannot be read, or is no unified log.
void parse_file(const std::string& path, PauseTitles& titles, std::deque<Stretch>& stretches,
                std::vector<std::string>& warnings);

}  // namespace g1::logs
