// What a mutator does when an object does not fit in the zeroed part of its TLAB.
#include <fmt/core.h>

#include "g1/collector.h"
#include "g1/mutator.h"
#include "g1/roots.h"
#include "regions/errors.h"

namespace g1 {
namespace {

/// A TLAB is zeroed this far ahead of its use, so that the lines are still cached. Each step is also a poll, which
/// spares the fast path one.
constexpr std::size_t zeroing_step = 512;

/// Larger arrays are zeroed in steps of this size, with polls in between.
constexpr std::size_t large_array_bytes = 128 * kb;

}  // namespace

void Mutator::refuse_array(std::size_t length) {
  throw OutOfMemory{fmt::format("out of memory: an array has at most {} elements, not {}", max_array_length, length)};
}

Address Mutator::allocate_slowly(Header header, std::size_t bytes, std::uint32_t length, Generation generation) {
  poll();
  if (collector_.pacer.is_due()) across_safepoint([&] { collector_.pacer.pace(participant_); });
  if (collector_.stress && collector_.stress->pause_is_due()) {
    across_safepoint([&] { collector_.collect_at_random(participant_); });
  }
  const Blueprint blueprint{header, bytes, length};
  if (bytes > large_array_bytes) return allocate_large_array(blueprint, generation);
  if (generation == Generation::young && collector_.settings.use_tlab) {
    if (Address object = allocate_in_tlab(blueprint)) return object;
  }
  return allocate_outside_tlab(blueprint, generation, bytes);
}

Address Mutator::allocate_in_tlab(const Blueprint& blueprint) {
  AllocationBuffer& tlab = thread_.tlab;
  if (tlab.rest().bytes() < blueprint.bytes) {
    const std::size_t next_bytes = collector_.allocator.tlab_sizing().next_bytes(thread_.tlab_bytes_since_pause);
    if (BufferSizing::keep(tlab, blueprint.bytes, next_bytes)) {
      thread_.tlab_bytes_since_pause += blueprint.bytes;
      return nullptr;
    }
    collector_.allocator.retire(tlab);
    Extent fresh;
    across_safepoint([&] {
      collector_.allocate(participant_, {.bytes = blueprint.bytes, .attempt = [&] {
                                           fresh = collector_.allocator.in_eden(blueprint.bytes, next_bytes);
                                           return !fresh.empty();
                                         }});
    });
    tlab = {fresh.begin, fresh.begin, fresh.end};
    barrier_.set_fresh(fresh);
    thread_.tlab_bytes_since_pause += fresh.bytes();
  }
  Address object = tlab.top;
  tlab.top += blueprint.bytes;
  Address zeroed = std::max(tlab.limit, tlab.top + std::min(zeroing_step, tlab.rest().bytes()));
  std::memset(tlab.limit, 0, Extent{tlab.limit, zeroed}.bytes());
  tlab.limit = zeroed;
  // The next step's lines arrive while the program works on this one's.
  for (std::size_t line = 0; line < std::min(blueprint.bytes, 2 * kb) + zeroing_step; line += cache_line_bytes) {
    __builtin_prefetch(zeroed + line, 1);
  }
  blueprint.stamp(object);
  return object;
}

Address Mutator::allocate_outside_tlab(const Blueprint& blueprint, Generation generation, std::size_t zeroed_bytes) {
  Allocator& allocator = collector_.allocator;
  const bool humongous = collector_.memory.geometry.is_humongous(blueprint.bytes);
  Address object = nullptr;
  const auto attempt = [&] {
    if (humongous) {
      object = allocator.humongous(blueprint, zeroed_bytes);
    } else if (generation == Generation::old) {
      object = allocator.in_old(blueprint, zeroed_bytes);
    } else if (object = allocator.in_eden(blueprint.bytes, blueprint.bytes).begin; object != nullptr) {
      blueprint.format(object, zeroed_bytes);
    }
    return object != nullptr;
  };
  across_safepoint([&] {
    const Cause cause = humongous ? Cause::humongous : Cause::evacuation;
    if (humongous || (generation == Generation::old && !allocator.old_has_room(blueprint.bytes))) {
      collector_.start_marking_if_due(participant_, cause, blueprint.bytes);
    }
    collector_.allocate(participant_, {.bytes = blueprint.bytes, .attempt = attempt, .cause = cause});
  });
  return object;
}

// Zeroing a gigabyte must not keep a pause waiting. So the array is born with garbage in it, as an array of numbers
// that the collector may keep or move but never looks into, and gets its true type at the end.
Address Mutator::allocate_large_array(const Blueprint& blueprint, Generation generation) {
  HeapMemory& memory = collector_.memory;
  const bool holds_references = memory.objects.type_of(blueprint.header).kind == TypeKind::reference_array;
  Blueprint unfinished = blueprint;
  if (holds_references) unfinished.header = Header{unfinished_array_type};
  constexpr std::size_t head_bytes = 16;
  const Root<Object> array{
      *this, Ref<Object>{reinterpret_cast<Object*>(allocate_outside_tlab(unfinished, generation, head_bytes))}};
  const auto address = [&] { return reinterpret_cast<Address>(array.get()); };

  for (std::size_t done = head_bytes; done < blueprint.bytes;) {
    // Steps end at multiples of their size, so that none of a humongous array's crosses into another region.
    const std::size_t next = std::min(align_up(done + 1, large_array_bytes), blueprint.bytes);
    const Region& region = memory.regions[memory.geometry.region_of(address() + done)];
    if (!region.is_humongous() || !region.untouched) std::memset(address() + done, 0, next - done);
    done = next;
    poll();
  }
  if (holds_references) {
    Header::load(address()).with_type(blueprint.header.type()).store(address(), std::memory_order_release);
  }
  return address();
}

}  // namespace g1
