// The kinds of position in a heap, and the arithmetic between them.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "regions/relaxed.h"
#include "regions/units.h"

namespace g1 {

using Address = std::byte*;

/// An object's offset in the heap, in granules of ObjectAlignmentInBytes. No object lies at offset 0.
enum class Reference : std::uint32_t { null = 0 };

enum class RegionIndex : std::uint32_t {};

enum class CardIndex : std::uint32_t {};

template <class Enum>
  requires std::is_enum_v<Enum>
constexpr auto raw(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

inline constexpr unsigned card_shift = 9;
inline constexpr std::size_t card_bytes = std::size_t{1} << card_shift;

/// A reference field or array element. The collector reads slots while mutators write them, so every access is atomic.
class Slot {
 public:
  [[nodiscard]] Reference load(std::memory_order order = std::memory_order_relaxed) {
    return atomic_load(value_, order);
  }
  void store(Reference value, std::memory_order order = std::memory_order_relaxed) {
    atomic_store(value_, value, order);
  }
  /// For a slot that no other thread can see yet. The compiler may merge this store with its neighbours.
  void initialise(Reference value) { value_ = value; }
  std::atomic_ref<Reference> atomic() { return std::atomic_ref{value_}; }

 private:
  Reference value_;
};

using Slots = std::span<Slot>;

/// The addresses from `begin` up to `end`.
struct Extent {
  Address begin = nullptr;
  Address end = nullptr;

  [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(end - begin); }
  [[nodiscard]] bool empty() const { return begin >= end; }
};

template <class T>
class PerRegion {
 public:
  T& operator[](RegionIndex region) { return values_[raw(region)]; }
  const T& operator[](RegionIndex region) const { return values_[raw(region)]; }

 private:
  std::array<T, region_limit> values_{};
};

/// Where a heap lies and how it is divided. It is small, so that inner loops can keep a copy in registers.
class Geometry {
 public:
  /// A heap's base is aligned to the whole range of references, so that encoding is one shift, even for null.
  static constexpr std::size_t base_alignment(std::size_t object_alignment) { return object_alignment << 32U; }

  Geometry(Address base, std::size_t object_alignment, std::size_t region_bytes)
      : base_{base},
        granule_shift_{static_cast<unsigned>(std::countr_zero(object_alignment))},
        region_shift_{static_cast<unsigned>(std::countr_zero(region_bytes))},
        reference_to_region_shift_{region_shift_ - granule_shift_} {}

  [[nodiscard]] Address base() const { return base_; }
  [[nodiscard]] std::size_t alignment() const { return std::size_t{1} << granule_shift_; }
  [[nodiscard]] std::size_t region_bytes() const { return std::size_t{1} << region_shift_; }
  [[nodiscard]] std::size_t cards_per_region() const { return region_bytes() >> card_shift; }
  [[nodiscard]] bool is_humongous(std::size_t object_bytes) const { return object_bytes > region_bytes() / 2; }

  [[nodiscard]] Reference encode(const void* object_or_null) const {
    return static_cast<Reference>(reinterpret_cast<std::uintptr_t>(object_or_null) >> granule_shift_);
  }
  [[nodiscard]] Address decode(Reference not_null) const { return granule_start(raw(not_null)); }
  [[nodiscard]] Address decode_or_null(Reference reference) const {
    return reference == Reference::null ? nullptr : decode(reference);
  }

  /// Granules are numbered as references are, but reach one further: to the end of the largest heap.
  [[nodiscard]] std::size_t granule_of(const void* address) const { return offset_of(address) >> granule_shift_; }
  [[nodiscard]] std::size_t granules_in(std::size_t bytes) const { return bytes >> granule_shift_; }
  [[nodiscard]] Address granule_start(std::size_t granule) const { return base_ + (granule << granule_shift_); }

  [[nodiscard]] RegionIndex region_of(Reference reference) const {
    return static_cast<RegionIndex>(raw(reference) >> reference_to_region_shift_);
  }
  [[nodiscard]] RegionIndex region_of(const void* address) const {
    return static_cast<RegionIndex>(offset_of(address) >> region_shift_);
  }
  [[nodiscard]] Address region_start(RegionIndex region) const {
    return base_ + (std::size_t{raw(region)} << region_shift_);
  }

  [[nodiscard]] CardIndex card_of(const void* address) const {
    return static_cast<CardIndex>(offset_of(address) >> card_shift);
  }
  [[nodiscard]] Address card_start(CardIndex card) const { return base_ + (std::size_t{raw(card)} << card_shift); }

 private:
  [[nodiscard]] std::size_t offset_of(const void* address) const {
    return static_cast<std::size_t>(static_cast<const std::byte*>(address) - base_);
  }

  Address base_;
  unsigned granule_shift_;
  unsigned region_shift_;
  unsigned reference_to_region_shift_;
};

}  // namespace g1
