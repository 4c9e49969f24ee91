#include "g1/evacuation/evacuator.h"

#include <cstring>

#include "concurrent/jitter.h"
#include "regions/card_scan.h"

namespace g1 {
namespace {

/// Longer arrays are scanned in slices, which other workers can steal.
constexpr std::size_t slice_length = 256;
constexpr std::size_t slots_per_advance = 256;
constexpr std::size_t cards_per_advance = 128;
/// Larger objects without references will not be read again soon, so their copies bypass the cache.
constexpr std::size_t streamed_bytes = 512;

/// Installs `forwarded` unless another worker was first; then `header` becomes what that worker installed.
template <Sharing Mode>
bool claim(Address object, Header& header, Header forwarded) {
  if constexpr (Mode == Sharing::shared) return forwarded.replace(object, header);
  forwarded.store(object);
  return true;
}

/// Most objects have up to three words after their header.
constexpr std::size_t small_bytes = 32;

[[gnu::always_inline]] inline void copy_fields(Address copy, Address object, std::size_t bytes, bool has_references) {
  if (bytes > header_bytes && bytes <= small_bytes) {
    // Some words twice, rather than a branch on the size.
    for (const std::size_t offset : {header_bytes, std::min<std::size_t>(16, bytes - 8), bytes - 8}) {
      std::memcpy(copy + offset, object + offset, 8);
    }
  } else if (bytes >= streamed_bytes && !has_references) {
    stream_copy(copy + header_bytes, object + header_bytes, bytes - header_bytes);
  } else {
    std::memcpy(copy + header_bytes, object + header_bytes, bytes - header_bytes);
  }
}

}  // namespace

Evacuator::Evacuator(EvacuationWork& work, unsigned index, EvacuatorScratch& scratch)
    : geometry_{work.memory.geometry},
      objects_{work.memory.objects},
      tags_{work.memory.regions.tags()},
      block_offsets_{work.memory.block_offsets},
      tenuring_threshold_{work.tenuring_threshold},
      index_{index},
      buffers_{work.memory, work.space, work.buffer_sizing},
      work_{work},
      scratch_{scratch} {}

// Scanning slots.

inline void Evacuator::remember(const Slot& slot, Reference target) {
  const Card card = card_needed(geometry_, tags_, slot, target);
  if (card == Card::clean) return;
  if (work_.new_cards.mark(geometry_.card_of(&slot), geometry_.region_of(&slot), card)) marked_cards_.add(card);
}

inline void Evacuator::spare_if_doomed(RegionIndex region) {
  if ((tags_[region] & Tag::doomed) != 0) tags_.set(region, Tag::tracked);
}

// Young targets occur in optional rounds, when old objects already point to this pause's survivors.
[[gnu::noinline]] void Evacuator::note_targets(Slots slots) {
  for (Slot& slot : slots) {
    const Reference target = slot.load();
    if (target == Reference::null) continue;
    const unsigned tag = tags_[geometry_.region_of(target)];
    if ((tag & Tag::remembered) == 0) continue;
    if ((tag & Tag::optional) != 0) scratch_.optional_slots.push_back(&slot);
    spare_if_doomed(geometry_.region_of(target));
    remember(slot, target);
  }
}

[[gnu::always_inline]] inline void Evacuator::scan_slots(Stack& stack, Slots slots, unsigned noteworthy) {
  stack.reserve(slots.size());
  unsigned seen = 0;
  // Backwards, so that the stack gives them back in order.
  for (Slot* slot = slots.data() + slots.size(); slot != slots.data();) {
    const Reference target = (--slot)->load();
    if (target == Reference::null) continue;
    const unsigned tag = tags_[geometry_.region_of(target)];
    stack.push_if((tag & Tag::collected) != 0, CopyTask{*slot});
    seen |= tag;
  }
  if ((seen & noteworthy) != 0) note_targets(slots);
}

inline void Evacuator::scan_object(Slots slots) {
  Stack& stack = scratch_.stack;
  if (slots.size() <= slice_length) [[likely]] {
    scan_slots(stack, slots, Tag::remembered);
    return;
  }
  const std::size_t slices = ceil_div(slots.size(), slice_length);
  stack.reserve(slices);
  for (std::size_t first = slices * slice_length; first > 0;) {
    first -= slice_length;
    stack.push(CopyTask{slots.subspan(first, std::min(slice_length, slots.size() - first))});
  }
}

// Copying one object.

inline Reference Evacuator::new_place(Address object, Header claimed) const {
  return claimed.is_forwarded() ? claimed.forwardee() : geometry_.encode(object);
}

/// For the worker that has won the object.
template <Destination To>
[[gnu::always_inline]] inline void Evacuator::make_copy(Address copy, Address object, Header header, std::size_t bytes,
                                                        bool has_references) {
  copy_fields(copy, object, bytes, has_references);
  if constexpr (To == Destination::survivor) {
    header.older().store(copy);
    ages_[header.older().age()] += bytes;
  } else {
    header.tenured().store(copy);
    block_offsets_.record(copy, bytes);
  }
  scratch_.survived_bytes[geometry_.region_of(object)] += bytes;
  ++stats_.copied_objects;
}

/// The common case: the buffer has room, and no other worker is after the same object. Returns false otherwise.
template <Sharing Mode, Destination To>
[[gnu::always_inline]] inline bool Evacuator::try_copy(Stack& stack, Pending item, Header header, const Type& type,
                                                       std::size_t bytes) {
  AllocationBuffer& buffer = buffers_.at(To, type.lane);
  Address copy = buffer.top;
  const Reference moved = geometry_.encode(copy);
  Header seen = header;
  if (!buffer.fits(bytes) || !claim<Mode>(item.object, seen, header.forwarded_to(moved))) [[unlikely]] {
    return false;
  }
  buffer.top = copy + bytes;
  if (bytes >= streamed_bytes) [[unlikely]] {
    // Large objects come in runs. A line that two copies share is not streamed, and would hold up the next claim.
    __builtin_prefetch(copy + (3 * bytes), 1);
    // The FIFO has fetched only the first line of the objects that follow.
    Address later = fifo_.peek(1).object;
    for (std::size_t line = cache_line_bytes; line < std::min(bytes, 2 * kb); line += cache_line_bytes) {
      __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(later) + line));
    }
  }
  make_copy<To>(copy, item.object, header, bytes, type.reference_count > 0);
  item.slot->store(moved);
  if constexpr (To == Destination::survivor) remember(*item.slot, moved);
  scan_slots(stack, {reinterpret_cast<Slot*>(copy + type.first_reference_offset), type.reference_count},
             Tag::remembered);
  return true;
}

template <Sharing Mode>
[[gnu::always_inline]] inline bool Evacuator::try_copy(Stack& stack, Pending item, Header header) {
  const Type& type = objects_.type_of(header);
  std::size_t bytes = type.fixed_bytes;
  if (type.kind != TypeKind::instance) {
    if (type.kind == TypeKind::reference_array) return false;
    bytes += std::size_t{array_length(item.object)} << type.element_shift;
  }
  bytes = objects_.aligned(bytes);
  return header.is_due(tenuring_threshold_) ? try_copy<Mode, Destination::old>(stack, item, header, type, bytes)
                                            : try_copy<Mode, Destination::survivor>(stack, item, header, type, bytes);
}

/// Every case. Returns where the object is now, and leaves its slots on the scratch stack if this worker won it.
template <Sharing Mode>
[[gnu::noinline]] Reference Evacuator::evacuate(Address object) {
  Header header = Header::load(object);
  if (!header.is_ordinary()) return new_place(object, header);
  const auto [bytes, slots] = objects_.shape_of(object, header);
  const auto [copy, destination] = allocate(header, bytes);
  Jitter::point();
  if (!claim<Mode>(object, header,
                   copy != nullptr ? header.forwarded_to(geometry_.encode(copy)) : header.self_forwarded())) {
    if (copy != nullptr) buffers_.discard(destination, {copy, copy + bytes});
    return new_place(object, header);
  }
  if (copy == nullptr) {
    // Evacuation failure. The region has no `young` tag during the pause, so the slots get the cards that they will
    // need when it has become old.
    work_.failed[geometry_.region_of(object)].store(true, std::memory_order_relaxed);
    scan_object(slots);
    return geometry_.encode(object);
  }
  if (destination == Destination::survivor) {
    make_copy<Destination::survivor>(copy, object, header, bytes, !slots.empty());
  } else {
    make_copy<Destination::old>(copy, object, header, bytes, !slots.empty());
  }
  scan_object(objects_.shape_of(copy, header).slots);
  return geometry_.encode(copy);
}

inline std::pair<Address, Destination> Evacuator::allocate(Header header, std::size_t bytes) {
  const unsigned lane = objects_.type_of(header).lane;
  if (!header.is_due(tenuring_threshold_)) {
    if (Address copy = buffers_.allocate(Destination::survivor, lane, bytes)) return {copy, Destination::survivor};
    // Survivor space has overflowed, so this worker need not try it again.
    tenuring_threshold_ = 0;
  }
  return {buffers_.allocate(Destination::old, lane, bytes), Destination::old};
}

// The three kinds of work. The loops keep the stack in a local variable, which the compiler can hold in registers.

template <Sharing Mode>
inline void Evacuator::copy_some() {
  Stack stack = std::move(scratch_.stack);
  for (std::size_t budget = slots_per_advance; budget > 0; --budget) {
    Pending item{};
    if (!stack.empty()) {
      const CopyTask task = stack.pop();
      if (task.is_slice()) [[unlikely]] {
        scan_slots(stack, task.slice(), Tag::remembered);
        continue;
      }
      item = {&task.slot(), geometry_.decode(task.slot().load())};
      __builtin_prefetch(item.object, 1);
      __builtin_prefetch(item.object + small_bytes - 1);
      if (!fifo_.pass(item)) continue;
    } else if (!fifo_.empty()) {
      item = fifo_.pop();
    } else {
      break;
    }

    const Header header = Header::load(item.object);
    Reference moved = header.forwardee();
    if (!header.is_forwarded()) {
      if (!header.is_self_forwarded() && try_copy<Mode>(stack, item, header)) [[likely]] {
        continue;
      }
      scratch_.stack = std::move(stack);
      moved = evacuate<Mode>(item.object);
      stack = std::move(scratch_.stack);
    }
    item.slot->store(moved);
    remember(*item.slot, moved);
  }
  scratch_.stack = std::move(stack);
}

template <Sharing Mode>
bool Evacuator::scan_roots() {
  if (work_.next_root_part.load(std::memory_order_relaxed) >= work_.roots.parts()) return false;
  const std::size_t part = work_.next_root_part.fetch_add(1, std::memory_order_relaxed);
  if (part >= work_.roots.parts()) return false;
  work_.roots.update_part(part, [&](Address object) {
    const RegionIndex region = geometry_.region_of(object);
    spare_if_doomed(region);
    return (tags_[region] & Tag::collected) != 0 ? geometry_.decode(evacuate<Mode>(object)) : object;
  });
  return true;
}

void Evacuator::defer_to_refinement(std::span<const CardTable::Marked> cards, RegionIndex region) {
  for (const CardTable::Marked card : cards) {
    if (card.value != Card::merged && work_.new_cards.mark(card.index, region, Card::dirty))
      marked_cards_.add(Card::dirty);
  }
}

bool Evacuator::scan_cards() {
  if (!chunk_) {
    chunk_ = work_.cards.claim(scratch_.cards);
    next_card_ = 0;
    if (!chunk_) return false;
  }
  const std::span rest = std::span{scratch_.cards}.subspan(next_card_);
  const std::size_t count = std::min(rest.size(), cards_per_advance);
  with_best_instructions([&] {
    Stack stack = std::move(scratch_.stack);
    CardScanner scanner{work_.memory, *chunk_->region, chunk_->top, work_.cards.wanted()};
    const unsigned noteworthy = work_.cards.defers_tracked() ? Tag::doomed | Tag::optional : Tag::tracked;
    scanner.scan(rest, count, [&](CardTable::Marked card, Slots slots) {
      // A merged card was clean, so its references to regions that stay are in their remembered sets already.
      scan_slots(stack, slots, card.value == Card::merged ? Tag::doomed : noteworthy);
    });
    scratch_.stack = std::move(stack);
  });
  if (work_.cards.defers_tracked()) defer_to_refinement(rest.first(count), chunk_->region->index);
  stats_.scanned_cards += count;
  next_card_ += count;
  if (next_card_ == scratch_.cards.size()) chunk_.reset();
  return true;
}

template <Sharing Mode>
bool Evacuator::advance() {
  Stack& stack = scratch_.stack;
  if (!stack.empty() || !fifo_.empty()) {
    if (Mode == Sharing::shared && work_.termination.someone_is_idle()) work_.stealing.offer(index_, stack);
    with_best_instructions([&] { copy_some<Mode>(); });
    stats_.copy_ms += stopwatch_.lap();
  } else if (scan_roots<Mode>()) {
    stats_.roots_ms += stopwatch_.lap();
  } else if (scan_cards()) {
    stats_.cards_ms += stopwatch_.lap();
  } else {
    finish_streaming();
    if (Mode == Sharing::shared) stats_.steals += work_.stealing.refill(index_, stack);
    return !stack.empty();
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
