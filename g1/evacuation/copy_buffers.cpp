#include "g1/evacuation/copy_buffers.h"

#include <utility>

namespace g1 {

CopyBuffers::CopyBuffers(HeapMemory& memory, CopySpace& space, std::array<BufferSizing, 2> sizing)
    : memory_{memory}, space_{space}, sizing_{sizing} {
  for (BufferSizing& each : sizing_) each.initial_bytes /= Type::lanes;
}

Address CopyBuffers::allocate(Destination destination, unsigned lane, std::size_t bytes) {
  GrowingBuffer& buffer = lanes_[raw(destination)][lane];
  if (!buffer.fits(bytes)) {
    const std::size_t next_bytes = sizing_[raw(destination)].next_bytes(buffer.filled);
    const bool outside = BufferSizing::keep(buffer, bytes, next_bytes);
    const Extent fresh = space_.allocate(destination, bytes, outside ? bytes : next_bytes);
    buffer.filled += fresh.bytes();
    if (outside || fresh.empty()) return fresh.begin;
    discard(destination, buffer.rest());
    buffer = {{fresh.begin, fresh.end, fresh.end}, buffer.filled};
  }
  return std::exchange(buffer.top, buffer.top + bytes);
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
    for (GrowingBuffer& lane : lanes_[raw(destination)]) {
      const Extent rest = std::exchange(lane, {}).rest();
      if (!rest.empty() && !space_.give_back(rest)) discard(destination, rest);
    }
  }
}

}  // namespace g1
