#include "g1/evacuation/copy_buffers.h"

#include <utility>

namespace g1 {

Address CopyBuffers::allocate_slowly(Destination destination, std::size_t bytes) {
  AllocationBuffer& buffer = (*this)[destination];
  std::size_t& filled = filled_[raw(destination)];
  if (buffer.rest().bytes() < bytes) {
    const std::size_t next_bytes = sizing_[raw(destination)].next_bytes(filled);
    const bool outside = BufferSizing::keep(buffer, bytes, next_bytes);
    const Extent fresh = space_.allocate(destination, bytes, outside ? bytes : next_bytes);
    filled += fresh.bytes();
    if (outside || fresh.empty()) return fresh.begin;
    discard(destination, buffer.rest());
    buffer = {fresh.begin, fresh.end - std::min(fresh.bytes(), fixed_copy_bytes), fresh.end};
  }
  Address copy = std::exchange(buffer.top, buffer.top + bytes);
  buffer.limit = std::max(buffer.limit, buffer.top);
  return copy;
}

void CopyBuffers::discard(Destination destination, Extent gap) {
  if (destination == Destination::old) {
    memory_.fill_old(gap);
  } else {
    fill(gap);
  }
}

void CopyBuffers::retire() {
  for (const Destination destination : {Destination::survivor, Destination::old}) {
    const Extent rest = std::exchange((*this)[destination], {}).rest();
    if (!rest.empty() && !space_.give_back(rest)) discard(destination, rest);
  }
}

}  // namespace g1
