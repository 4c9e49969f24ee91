#pragma once

#include <new>

#include "regions/address.h"

namespace g1 {

/// A thread's scoped roots, linked through the variables themselves. So a root's address is known without a load, and
/// there are as many as the native stack has room for.
class RootStack {
 public:
  struct Cell {
    Address object;
    Cell* below;
  };

  void push(Cell& cell) {
    cell.below = top_;
    top_ = std::launder(&cell);  // GCC cannot see that `pop` follows, and would warn of a dangling pointer
  }
  void pop(const Cell& cell) { top_ = cell.below; }

  [[nodiscard]] Cell* top() const { return top_; }

 private:
  Cell* top_ = nullptr;
};

}  // namespace g1
