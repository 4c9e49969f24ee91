#include "bench/check/random_program.h"

namespace g1 {
namespace {

constexpr std::size_t table_length = 48;
constexpr std::size_t hand_count = 4;
constexpr std::size_t blob_count = 2;              // on the shelf, and again in roots
constexpr std::size_t humongous_bytes = 520 * kb;  // in regions of 1 MB

}  // namespace

RandomProgram::RandomProgram(Heap& heap, Mutator& mutator, Dice& dice)
    : m_{mutator}, dice_{dice}, table_{heap}, shelf_{heap} {
  table_ = m_.make_array<Field<Object>>(table_length, Generation::old);
  shelf_ = m_.make_array<Field<Object>>(blob_count, Generation::old);
  while (hands_.size() < hand_count) hands_.emplace_back(heap);
  while (blob_roots_.size() < blob_count) blob_roots_.emplace_back(heap);
}

void RandomProgram::grow(std::size_t objects) {
  for (; objects > 0; --objects) insert_some();
  if (dice_.one_in(2)) insert(humongous_bytes / sizeof(Slot));
  for (std::size_t blob = 0; blob < 2 * blob_count; ++blob) replace_blob(blob, true);
}

void RandomProgram::act() {
  const std::size_t roll = dice_.below(100);
  if (roll < 40) {
    swap_places();
  } else if (roll < 55) {
    swap_with_hand();
  } else if (roll < 85) {
    insert_some();
  } else if (roll < 90) {
    add_leaf();
  } else if (roll < 98) {
    share();
  } else {
    const bool with_another = dice_.one_in(2);
    replace_blob(dice_.below(2 * blob_count), with_another);
  }
}

RandomProgram::Place RandomProgram::some_place() {
  // Of a long array, only slots at the ends and around a slice's border are used, so that walks find them again.
  const auto some_slot = [&](Ref<Holder> holder) {
    const std::size_t length = holder->size();
    return Place{holder,
                 length <= table_length ? dice_.below(length) : dice_.one_of({0, 2047, 2048, length - 1}) % length};
  };
  Place place = some_slot(table_);
  while (!dice_.one_in(12)) {
    const Ref<Object> next = m_.load(place.holder, place.index);
    if (!next || Header::load(reinterpret_cast<Address>(next.get())).type() != header_of<Holder>.type()) break;
    place = some_slot(next.as<Holder>());
  }
  return place;
}

Ref<Object> RandomProgram::exchange(const Place& place, Ref<Object> value) {
  if (dice_.one_in(4)) return m_.exchange(place.holder, place.index, value);
  const Ref<Object> before = m_.load(place.holder, place.index);
  m_.store(place.holder, place.index, value);
  return before;
}

/// During marking, this hides what was there behind an object that no marker scans.
void RandomProgram::insert(std::size_t length) {
  const Ref<Holder> made = m_.make_array<Field<Object>>(length, dice_.one_in(2) ? Generation::young : Generation::old);
  m_.store(made, length - 1, exchange(some_place(), made));
}

void RandomProgram::insert_some() { insert(dice_.one_in(100) ? dice_.one_of({256, 257, 5000}) : 1 + dice_.below(4)); }

void RandomProgram::add_leaf() {
  const Ref<Object> leaf = m_.make_array<std::uint8_t>(dice_.below(200));
  const Place place = some_place();
  if (!m_.load(place.holder, place.index)) m_.store(place.holder, place.index, leaf);
}

void RandomProgram::swap_places() {
  const Place first = some_place();
  const Place second = some_place();
  exchange(first, exchange(second, m_.load(first.holder, first.index)));
}

void RandomProgram::swap_with_hand() {
  Global<Object>& hand = some_hand();
  hand = exchange(some_place(), hand);
}

/// Makes a second path or a cycle, and now and then garbage.
void RandomProgram::share() {
  const Ref<Holder> target = some_place().holder;
  const Place place = some_place();
  if (!m_.load(place.holder, place.index) || dice_.one_in(4)) m_.store(place.holder, place.index, target);
}

/// The next young pause frees the array that was there, whichever queue still names it.
void RandomProgram::replace_blob(std::size_t index, bool with_another) {
  Ref<Object> blob = nullptr;
  if (with_another) blob = m_.make_array<std::uint8_t>(humongous_bytes + (8 * dice_.below(100)));
  if (index < blob_count) {
    m_.store(shelf_, index, blob);
  } else {
    blob_roots_[index - blob_count] = blob;
  }
}

}  // namespace g1
