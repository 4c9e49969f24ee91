#include "bench/check/suite.h"

#include <fmt/core.h>

#include "bench/check/frozen_cases.h"
#include "bench/check/live_case.h"
#include "g1/variants.h"

namespace g1 {

std::vector<CheckCase> check_cases(Settings variants, std::span<const std::string> terminations,
                                   std::span<const std::string> barriers) {
  std::vector<CheckCase> cases;
  const std::vector<HardShape> shapes = hard_shapes();
  for (const HardShape& shape : shapes) {
    cases.push_back({"played/" + shape.name, std::bind_front(check_played, marker_choice(variants), shape)});
  }
  for (const HardShape& shape : shapes) {
    if (shape.name != "list" && shape.name != "tree") continue;
    cases.push_back({"budget/" + shape.name, std::bind_front(check_budget, marker_choice(variants), shape)});
  }
  for (const std::string& termination : terminations) {
    variants.termination = termination;
    for (const std::string& barrier : barriers) {
      variants.barrier = barrier;
      for (const unsigned workers : {1U, 2U, 5U, 16U}) {
        cases.push_back({fmt::format("live/{}/{}/{}", barrier, termination, workers),
                         std::bind_front(check_live_heap, variants, workers)});
      }
    }
  }
  for (const std::string& termination : terminations) {
    variants.termination = termination;
    for (const HardShape& shape : shapes) {
      cases.push_back({.name = fmt::format("threads/{}/{}", termination, shape.name),
                       .run = std::bind_front(check_threaded, marker_choice(variants), shape),
                       .repeats_exactly = false});
    }
  }
  return cases;
}

void run_cases(std::span<const CheckCase> cases, std::uint64_t first_seed, std::uint64_t rounds, Witness& witness) {
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (std::uint64_t round = 0; round < rounds; ++round) {
      witness.case_index = index;
      witness.seed = first_seed + round;
      witness.set_up("before the first marking");
      std::uint64_t state = mix(witness.seed);
      for (const char letter : cases[index].name) state = mix(state + static_cast<unsigned char>(letter));
      Dice dice{state};
      cases[index].run(dice, witness);
      ++witness.tally.cases;
    }
  }
}

}  // namespace g1
