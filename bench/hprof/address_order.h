#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <vector>

#include "bench/mark/object_graph.h"
#include "regions/random.h"

namespace g1::hprof {

/// An object's name in a dump, which in HotSpot's is its address. 0 is null.
using Id = std::uint64_t;

/// Ranks ids without sorting them: a sparse bitmap, each of whose words knows how many bits precede it.
class AddressOrder {
 public:
  /// Throws BadInput if an id is null or repeats.
  explicit AddressOrder(const std::deque<Id>& ids);

  /// How many ids are smaller, or ObjectGraph::null if this is none of them.
  [[nodiscard]] ObjectGraph::Index rank(Id id) const {
    const Word& word = words_[place_of(key_of(id))];
    const std::uint64_t bit = bit_of(id);
    if ((word.bits & bit) == 0 || std::countr_zero(id) < alignment_shift_) return ObjectGraph::null;
    return word.first_rank + static_cast<ObjectGraph::Index>(std::popcount(word.bits & (bit - 1)));
  }

 private:
  struct Word {
    std::uint64_t key = 0;
    std::uint64_t bits = 0;  // 0 in a free place
    ObjectGraph::Index first_rank = 0;
  };

  [[nodiscard]] std::uint64_t key_of(Id id) const { return (id >> alignment_shift_) / 64; }
  [[nodiscard]] std::uint64_t bit_of(Id id) const { return std::uint64_t{1} << ((id >> alignment_shift_) % 64); }

  /// Where the key's word is or would go.
  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    std::size_t place = mix(key) & place_mask_;
    while (words_[place].bits != 0 && words_[place].key != key) place = (place + 1) & place_mask_;
    return place;
  }

  void insert(Id id);
  void grow();

  int alignment_shift_ = 0;          // the low bits that are zero in every id
  std::vector<Word> words_{Word{}};  // a hash table, at most half full
  std::size_t place_mask_ = 0;
  std::size_t used_words_ = 0;
};

}  // namespace g1::hprof
