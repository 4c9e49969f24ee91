#pragma once

#include <cstddef>
#include <initializer_list>

#include "regions/random.h"

namespace g1 {

/// Random choices that are the same for a seed with every compiler and library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_{seed} {}

  std::uint64_t roll() { return mix(state_ += splitmix_step); }
  std::size_t below(std::size_t bound) { return roll() % bound; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  std::size_t one_of(std::initializer_list<std::size_t> choices) { return choices.begin()[below(choices.size())]; }

 private:
  std::uint64_t state_;
};

}  // namespace g1
