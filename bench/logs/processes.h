#pragma once

#include <deque>
#include <string>
#include <vector>

#include "bench/logs/stretch.h"

namespace g1::logs {

/// Joins the stretches into one for each process, oldest first. A pause that several of them hold is kept once.
std::deque<Stretch> join_processes(std::deque<Stretch> stretches, std::vector<std::string>& warnings);

}  // namespace g1::logs
