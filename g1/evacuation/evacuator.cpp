#include "g1/evacuation/evacuator.h"

#include <cstring>

#include "concurrent/jitter.h"
#include "regions/card_scan.h"

namespace g1 {
namespace {

/// Longer arrays are scanned in slices, which other workers can steal.
constexpr std::size_t slice_length = 256;
constexpr std::size_t slots_per_advance = 512;
constexpr std::size_t cards_per_advance = 64;

#ifdef G1LAB_SANITIZED
constexpr bool copy_exactly = true;  // a fixed-width copy reads the next object's header while others race for it
#else
constexpr bool copy_exactly = false;
#endif

/// Installs `forwarded` unless another worker was first; then `header` becomes what that worker installed.
template <Sharing Mode>
bool win(Address object, Header& header, Header forwarded) {
  if constexpr (Mode == Sharing::shared) return forwarded.replace(object, header);
  forwarded.store(object);
  return true;
}

}  // namespace

Evacuator::Evacuator(EvacuationWork& work, unsigned index, EvacuatorScratch& scratch)
    : geometry_{work.memory.geometry},
      objects_{work.memory.objects},
      tags_{work.memory.regions.tags()},
      block_offsets_{work.memory.block_offsets},
      tenuring_threshold_{work.tenuring_threshold},
      index_{index},
      stack_{scratch.stack},
      buffers_{work.memory, work.space, work.buffer_sizing},
      work_{work},
      scratch_{scratch} {}

[[gnu::always_inline]] inline void Evacuator::remember(const Slot& slot, Reference target) {
  const Card card = card_needed(geometry_, tags_, slot, target);
  if (card == Card::clean) return;
  if (work_.new_cards.mark(geometry_.card_of(&slot), geometry_.region_of(&slot), card)) marked_cards_.add(card);
}

void Evacuator::spare_if_doomed(RegionIndex region) {
  if ((tags_[region] & Tag::doomed) != 0) tags_.set(region, Tag::tracked);
}

void Evacuator::note_outside_reference(Slot& slot, Reference target) {
  spare_if_doomed(geometry_.region_of(target));
  remember(slot, target);
}

[[gnu::always_inline]] inline void Evacuator::scan_slots(Slots slots) {
  stack_.reserve(slots.size());
  // Backwards, so that the stack gives them back in order.
  for (Slot* slot = slots.data() + slots.size(); slot != slots.data();) {
    const Reference target = (--slot)->load();
    if (target == Reference::null) continue;
    const std::uint8_t tag = tags_[geometry_.region_of(target)];
    if ((tag & Tag::collected) != 0) {
      stack_.push(CopyTask{*slot});
    } else if (tag != 0) {
      note_outside_reference(*slot, target);
    }
  }
}

[[gnu::always_inline]] inline void Evacuator::scan_object(Slots slots) {
  if (slots.size() <= slice_length) [[likely]] {
    scan_slots(slots);
    return;
  }
  const std::size_t slices = ceil_div(slots.size(), slice_length);
  stack_.reserve(slices);
  for (std::size_t first = slices * slice_length; first > 0;) {
    first -= slice_length;
    stack_.push(CopyTask{slots.subspan(first, std::min(slice_length, slots.size() - first))});
  }
}

/// For the winner of an object, once its fields are in place.
[[gnu::always_inline]] inline void Evacuator::finish_copy(Address object, Header header, const Shape& shape,
                                                          Destination destination, Address copy) {
  if (destination == Destination::survivor) {
    header = header.older();
    ages_[header.age()] += shape.bytes;
  } else {
    header = header.tenured();
    block_offsets_.record(copy, shape.bytes);
  }
  header.store(copy);
  scratch_.survived_bytes[geometry_.region_of(object)] += shape.bytes;
  ++stats_.copied_objects;
  if (shape.slots.empty()) return;
  scan_object(
      {reinterpret_cast<Slot*>(copy + (reinterpret_cast<Address>(shape.slots.data()) - object)), shape.slots.size()});
}

template <Sharing Mode>
[[gnu::always_inline]] inline Reference Evacuator::evacuate(Address object) {
  Header header = Header::load(object);
  if (header.is_forwarded()) return header.forwardee();
  if (header.is_self_forwarded()) [[unlikely]] {
    return geometry_.encode(object);
  }
  const Shape shape = objects_.shape_of(object, header);
  const Destination destination = header.is_due(tenuring_threshold_) ? Destination::old : Destination::survivor;
  AllocationBuffer& buffer = buffers_[destination];
  if (!buffer.fits(shape.bytes)) [[unlikely]] {
    return evacuate_slowly<Mode>(object, header);
  }
  Address copy = buffer.top;
  const Reference moved = geometry_.encode(copy);
  if (!win<Mode>(object, header, header.forwarded_to(moved))) [[unlikely]] {
    return header.is_forwarded() ? header.forwardee() : geometry_.encode(object);
  }
  buffer.top = copy + shape.bytes;
  if (!copy_exactly && shape.bytes <= CopyBuffers::fixed_copy_bytes) {
    std::memcpy(copy + header_bytes, object + header_bytes, CopyBuffers::fixed_copy_bytes - header_bytes);
  } else {
    std::memcpy(copy + header_bytes, object + header_bytes, shape.bytes - header_bytes);
  }
  finish_copy(object, header, shape, destination, copy);
  return moved;
}

template <Sharing Mode>
[[gnu::noinline]] Reference Evacuator::evacuate_slowly(Address object, Header header) {
  const Shape shape = objects_.shape_of(object, header);
  Destination destination = Destination::survivor;
  Address copy = header.is_due(tenuring_threshold_) ? nullptr : buffers_.allocate_slowly(destination, shape.bytes);
  if (copy == nullptr) {
    // Once survivor space has overflowed, the fast path need not try it again.
    if (!header.is_due(tenuring_threshold_)) tenuring_threshold_ = 0;
    destination = Destination::old;
    copy = buffers_.allocate_slowly(destination, shape.bytes);
  }
  Jitter::point();
  if (copy == nullptr) return keep_in_place<Mode>(object, header, shape.slots);

  if (!win<Mode>(object, header, header.forwarded_to(geometry_.encode(copy)))) {
    buffers_.discard(destination, {copy, copy + shape.bytes});
    return header.is_forwarded() ? header.forwardee() : geometry_.encode(object);
  }
  std::memcpy(copy + header_bytes, object + header_bytes, shape.bytes - header_bytes);
  finish_copy(object, header, shape, destination, copy);
  return geometry_.encode(copy);
}

// Evacuation failure. The object's region has no `young` tag during the pause, so its slots get the cards that they
// will need when it has become old.
template <Sharing Mode>
Reference Evacuator::keep_in_place(Address object, Header header, Slots slots) {
  if (!win<Mode>(object, header, header.self_forwarded())) {
    return header.is_forwarded() ? header.forwardee() : geometry_.encode(object);
  }
  std::atomic<bool>& failed = work_.failed[geometry_.region_of(object)];
  if (!failed.load(std::memory_order_relaxed)) failed.store(true, std::memory_order_relaxed);
  scan_object(slots);
  return geometry_.encode(object);
}

template <Sharing Mode>
void Evacuator::copy_some() {
  for (std::size_t budget = slots_per_advance; budget > 0; --budget) {
    while (!fifo_.full() && !stack_.empty()) {
      const CopyTask task = stack_.pop();
      if (task.is_slice()) [[unlikely]] {
        scan_slots(task.slice());
        continue;
      }
      Address object = geometry_.decode(task.slot().load());
      __builtin_prefetch(object, 1);
      __builtin_prefetch(object + CopyBuffers::fixed_copy_bytes - 1);
      fifo_.push({&task.slot(), object});
    }
    if (fifo_.empty()) return;
    const auto [slot, object] = fifo_.pop();
    const Reference moved = evacuate<Mode>(object);
    slot->store(moved);
    remember(*slot, moved);
  }
}

template <Sharing Mode>
bool Evacuator::scan_roots() {
  if (work_.next_root_part.load(std::memory_order_relaxed) >= work_.roots.parts()) return false;
  const std::size_t part = work_.next_root_part.fetch_add(1, std::memory_order_relaxed);
  if (part >= work_.roots.parts()) return false;
  work_.roots.update_part(part, [&](Address object) {
    const RegionIndex region = geometry_.region_of(object);
    if ((tags_[region] & Tag::collected) != 0) return geometry_.decode(evacuate<Mode>(object));
    spare_if_doomed(region);
    return object;
  });
  return true;
}

bool Evacuator::scan_cards() {
  if (!chunk_) {
    chunk_ = work_.cards.claim(scratch_.cards);
    next_card_ = 0;
    if (!chunk_) return false;
  }
  const std::span rest = std::span{scratch_.cards}.subspan(next_card_);
  const std::span batch = rest.first(std::min(rest.size(), cards_per_advance));
  CardScanner{work_.memory, *chunk_->region, chunk_->top}.scan(batch,
                                                               [&](CardIndex, Slots slots) { scan_slots(slots); });
  stats_.scanned_cards += batch.size();
  next_card_ += batch.size();
  if (next_card_ == scratch_.cards.size()) chunk_.reset();
  return true;
}

template <Sharing Mode>
bool Evacuator::advance() {
  if (!stack_.empty() || !fifo_.empty()) {
    if (Mode == Sharing::shared && work_.termination.someone_is_idle()) work_.stealing.offer(index_, stack_);
    copy_some<Mode>();
    stats_.copy_ms += stopwatch_.lap();
  } else if (scan_roots<Mode>()) {
    stats_.roots_ms += stopwatch_.lap();
  } else if (scan_cards()) {
    stats_.cards_ms += stopwatch_.lap();
  } else {
    if (Mode == Sharing::shared) stats_.steals += work_.stealing.refill(index_, stack_);
    return !stack_.empty();
  }
  return true;
}

template <Sharing Mode>
void Evacuator::finish() {
  bool more = true;
  while (more) {
    while (advance<Mode>()) {
    }
    more = work_.termination.wait_for_work([&] { return work_.stealing.has_offers(); });
    stats_.idle_ms += stopwatch_.lap();
  }
}

template bool Evacuator::advance<Sharing::alone>();
template void Evacuator::finish<Sharing::alone>();
template void Evacuator::finish<Sharing::shared>();

}  // namespace g1
