#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "bench/check/dice.h"
#include "bench/check/witness.h"
#include "g1/options/settings.h"

namespace g1 {

struct CheckCase {
  std::string name;
  std::function<void(Dice&, Witness&)> run;
  bool repeats_exactly = true;
};

/// The cases for the marker of `variants` with its options, those whose failures are easiest to read first.
std::vector<CheckCase> check_cases(Settings variants, std::span<const std::string> terminations,
                                   std::span<const std::string> barriers);

/// Runs the cases with each of `rounds` seeds from `first_seed` on. A case's dice depend on its name and seed alone.
void run_cases(std::span<const CheckCase> cases, std::uint64_t first_seed, std::uint64_t rounds, Witness& witness);

}  // namespace g1
