#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

#include "regions/address.h"
#include "regions/sharing.h"
#include "regions/virtual_memory.h"

namespace g1 {

/// A view of a bit for each granule of the heap, so that a reference is its own bit number.
class BitmapView {
 public:
  static constexpr std::size_t word_bits = 64;

  explicit BitmapView(std::uint64_t* words) : words_{words} {}

  [[nodiscard]] std::uint64_t word(std::size_t index, std::memory_order order = std::memory_order_relaxed) const {
    return atomic_load(words_[index], order);
  }
  [[nodiscard]] bool test(std::size_t bit) const { return ((word(bit / word_bits) >> (bit % word_bits)) & 1U) != 0; }
  void prefetch(std::size_t bit) const { __builtin_prefetch(words_ + (bit / word_bits), 1); }

  /// Sets a bit, and says whether this call was the one to do so.
  template <Sharing Mode>
  bool claim(std::size_t bit, std::memory_order order = std::memory_order_relaxed) const {
    const std::uint64_t mask = 1ULL << (bit % word_bits);
    // An atomic operation is worth a branch to avoid, and a plain store is not.
    if (Mode == Sharing::shared && (word(bit / word_bits) & mask) != 0) return false;
    return (merge<Mode>(bit / word_bits, mask, order) & mask) == 0;
  }

  /// Sets some bits of a word, and returns those that this call was the one to set.
  template <Sharing Mode>
  [[nodiscard]] std::uint64_t claim_word(std::size_t index, std::uint64_t bits) const {
    return bits & ~merge<Mode>(index, bits);
  }

  /// Sets `count` bits, and says whether this call was the one to set the first.
  template <Sharing Mode>
  bool claim_run(std::size_t first, std::size_t count) const {
    const std::size_t shift = first % word_bits;
    std::size_t index = first / word_bits;
    if (((merge<Mode>(index, low_bits(count) << shift) >> shift) & 1U) != 0) return false;
    for (std::size_t done = word_bits - shift; done < count; done += word_bits) {
      ++index;
      if (count - done < word_bits) {
        merge<Mode>(index, low_bits(count - done));
      } else {
        atomic_store(words_[index], ~std::uint64_t{0});  // no other run reaches this word
      }
    }
    return true;
  }

  /// The first set bit from `from` on, or `end` if there is none before it.
  [[nodiscard]] std::size_t next_set(std::size_t from, std::size_t end) const {
    for (; from < end; from = (from | (word_bits - 1)) + 1) {
      const std::uint64_t bits = word(from / word_bits) >> (from % word_bits);
      if (bits != 0) return std::min(end, from + std::countr_zero(bits));
    }
    return end;
  }

  /// The first bit of the run of set bits that holds `bit`, but not one before `floor`.
  [[nodiscard]] std::size_t start_of_run(std::size_t bit, std::size_t floor) const {
    for (std::size_t end = bit; end > floor; end = (end - 1) / word_bits * word_bits) {
      const std::size_t index = (end - 1) / word_bits;
      const std::uint64_t clear = ~word(index) & low_bits(end - (index * word_bits));
      if (clear != 0) return std::max(floor, ((index + 1) * word_bits) - std::countl_zero(clear));
    }
    return floor;
  }

  /// Clears a word and returns what it held.
  [[nodiscard]] std::uint64_t take_word(std::size_t index) const {
    return word(index) == 0 ? 0 : at(index).exchange(0, std::memory_order_relaxed);
  }

  /// Clears every word that holds one of these bits. No other thread may use those words meanwhile.
  void clear_words(std::size_t from, std::size_t end) const {
    std::fill(words_ + (from / word_bits), words_ + ceil_div(end, word_bits), 0);
  }

  static constexpr std::uint64_t low_bits(std::size_t count) { return count < word_bits ? (1ULL << count) - 1 : ~0ULL; }

 private:
  [[nodiscard]] std::atomic_ref<std::uint64_t> at(std::size_t index) const { return std::atomic_ref{words_[index]}; }

  /// Sets `bits` in a word and returns what it held.
  template <Sharing Mode>
  std::uint64_t merge(std::size_t index, std::uint64_t bits,
                      std::memory_order order = std::memory_order_relaxed) const {
    if constexpr (Mode == Sharing::shared) return at(index).fetch_or(bits, order);
    const std::uint64_t before = word(index);
    atomic_store(words_[index], before | bits);
    return before;
  }

  std::uint64_t* words_;
};

/// Calls `visit(reference)` for each of `bits`, which belong in the bitmap word `index`.
template <class Visit>
void for_each_bit(std::size_t index, std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(static_cast<Reference>((index * BitmapView::word_bits) + std::countr_zero(bits)));
}

/// Owns the memory of a BitmapView.
class Bitmap : private VirtualMemory, public BitmapView {
 public:
  explicit Bitmap(std::size_t bits, PageOptions pages = {})
      : VirtualMemory{ceil_div(bits, word_bits) * sizeof(std::uint64_t), pages}, BitmapView{as<std::uint64_t>()} {}

  [[nodiscard]] const VirtualMemory& memory() const { return *this; }
};

}  // namespace g1
