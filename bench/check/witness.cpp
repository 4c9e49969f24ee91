#include "bench/check/witness.h"

#include <cstdlib>

namespace g1 {

void Witness::set_up(std::string_view setup) {
  setup_ = {};
  setup.copy(setup_.data(), setup_.size() - 1);
  beat();
}

void Witness::fail(std::string_view fault) {
  fault.copy(fault_.data(), fault_.size() - 1);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace g1
