#include "bench/hprof/address_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "regions/errors.h"

namespace g1::hprof {

AddressOrder::AddressOrder(const std::deque<Id>& ids) {
  Id any_bits = Id{1} << 63U;
  for (const Id id : ids) any_bits |= id;
  alignment_shift_ = std::countr_zero(any_bits);
  for (const Id id : ids) insert(id);

  std::vector<std::pair<std::uint64_t, Word*>> by_key;
  by_key.reserve(used_words_);
  for (Word& word : words_) {
    if (word.bits != 0) by_key.emplace_back(word.key, &word);
  }
  std::ranges::sort(by_key);
  ObjectGraph::Index count = 0;
  for (const auto& [key, word] : by_key) {
    word->first_rank = count;
    count += static_cast<ObjectGraph::Index>(std::popcount(word->bits));
  }
}

void AddressOrder::insert(Id id) {
  if (id == 0) throw BadInput{"corrupt: an object has the id 0"};
  if (2 * used_words_ >= place_mask_) grow();
  Word& word = words_[place_of(key_of(id))];
  if ((word.bits & bit_of(id)) != 0) throw BadInput{fmt::format("corrupt: two objects have the id {:#x}", id)};
  if (word.bits == 0) ++used_words_;
  word.key = key_of(id);
  word.bits |= bit_of(id);
}

void AddressOrder::grow() {
  const std::vector<Word> old_words = std::exchange(words_, std::vector<Word>(2 * words_.size()));
  place_mask_ = words_.size() - 1;
  for (const Word& word : old_words) {
    if (word.bits != 0) words_[place_of(word.key)] = word;
  }
}

}  // namespace g1::hprof
