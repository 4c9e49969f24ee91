#include "regions/check.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace g1 {

void invariant_broken(const char* invariant, const char* file, int line) {
  fmt::print(stderr, "{}:{}: broken invariant: {}\n", file, line, invariant);
  std::abort();
}

}  // namespace g1
