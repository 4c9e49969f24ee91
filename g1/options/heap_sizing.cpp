#include "g1/options/heap_sizing.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "g1/options/flag_value.h"

namespace g1 {
namespace {

using V = FlagValues;

// HotSpot's constants, as -XX:+PrintFlagsFinal shows them.
constexpr std::size_t small_heap_bytes = 130862280;
constexpr std::size_t least_old_bytes = 5452592;
constexpr std::size_t default_heap_cap = 30 * gb - 32 * mb;
constexpr std::size_t least_heap_alignment = 2 * mb;

constexpr std::size_t reach_of(std::size_t object_alignment) { return object_alignment << 32; }

std::size_t share_of(std::size_t bytes, double percent) {
  return static_cast<std::size_t>(static_cast<double>(bytes) * percent / 100);
}

std::size_t rounded_region_size(std::size_t bytes) { return std::bit_ceil(std::max(bytes, min_region_bytes)); }

bool ram_flag_given(const FlagSet& flags) {
  return flags.given(&V::max_ram) || flags.given(&V::max_ram_percentage) || flags.given(&V::min_ram_percentage) ||
         flags.given(&V::initial_ram_percentage);
}

std::size_t resolve_ram(FlagSet& flags, std::size_t memory_bytes) {
  if (!ram_flag_given(flags)) return std::min(memory_bytes, flags->max_ram);
  if (!flags.given(&V::max_ram)) flags.set(&V::max_ram, memory_bytes);
  return flags->max_ram;
}

/// The largest heap that the given region size and object alignment allow.
std::size_t heap_limit(const FlagSet& flags) {
  const std::size_t region = flags->g1_heap_region_size;
  const std::size_t by_regions = region == 0 ? max_heap_limit : region_limit * rounded_region_size(region);
  if (!flags.given(&V::object_alignment_in_bytes)) return by_regions;
  return std::min(by_regions, reach_of(flags->object_alignment_in_bytes));
}

std::size_t max_heap_from_ram(const FlagSet& flags, std::size_t ram) {
  std::size_t bytes = share_of(ram, flags->min_ram_percentage);
  if (bytes >= small_heap_bytes) bytes = std::max(share_of(ram, flags->max_ram_percentage), small_heap_bytes);
  // HotSpot stays within reach of compressed references, unless a RAM flag asks for more and no flag asks for them.
  const bool stay_compressed = !ram_flag_given(flags) || flags.given(&V::use_compressed_oops);
  if (stay_compressed && flags->object_alignment_in_bytes == 8) bytes = std::min(bytes, default_heap_cap);
  return std::clamp(bytes, min_heap_limit, heap_limit(flags));
}

void resolve_max_heap(FlagSet& flags, std::size_t ram) {
  if (flags.given(&V::max_heap_size)) {
    flags.warn(&V::max_ram_percentage, "no effect, as MaxHeapSize is given");
    flags.warn(&V::min_ram_percentage, "no effect, as MaxHeapSize is given");
    return;
  }
  for (const auto floor : {&V::initial_heap_size, &V::min_heap_size}) {
    if (flags.values().*floor > max_heap_limit) {
      flags.argument(floor).refuse("the largest heap is " + format_bytes(max_heap_limit));
    }
  }
  flags.set(&V::max_heap_size,
            std::max({max_heap_from_ram(flags, ram), flags->initial_heap_size, flags->min_heap_size}));
}

/// A file's lower bound gives way to -Xmx on the command line, so that a production file runs on a small machine.
void fit_under_max_heap(FlagSet& flags, std::size_t V::* floor) {
  const std::size_t bytes = flags.values().*floor;
  if (bytes != 0 && bytes < mb) flags.argument(floor).refuse("too small a heap; give at least 1m, with its unit");
  if (bytes <= flags->max_heap_size) return;

  const Argument& ceiling = flags.argument(&V::max_heap_size);
  if (!flags.argument(floor).from_file() || ceiling.from_file()) {
    flags.argument(floor).refuse(fmt::format("larger than the maximum heap, {} ({})", ceiling.text, ceiling.where));
  }
  flags.set(floor, flags->max_heap_size, "lowered to " + ceiling.text);
}

void resolve_initial_and_min_heap(FlagSet& flags, std::size_t ram) {
  fit_under_max_heap(flags, &V::initial_heap_size);
  fit_under_max_heap(flags, &V::min_heap_size);

  const std::size_t least = least_old_bytes + flags->new_size;
  if (flags->initial_heap_size == 0) {
    const std::size_t wanted = std::max({share_of(ram, flags->initial_ram_percentage), least, flags->min_heap_size});
    flags.set(&V::initial_heap_size, std::min(wanted, flags->max_heap_size));
  } else {
    flags.warn(&V::initial_ram_percentage, "no effect, as InitialHeapSize is given");
  }
  if (flags->min_heap_size == 0) flags.set(&V::min_heap_size, std::min(least, flags->initial_heap_size));
  if (flags->min_heap_size > flags->initial_heap_size) {
    flags.argument(&V::min_heap_size).refuse("MinHeapSize is larger than InitialHeapSize");
  }
}

void resolve_regions(FlagSet& flags) {
  const std::size_t fitting = rounded_region_size(ceil_div(flags->max_heap_size, region_limit));
  if (flags->g1_heap_region_size == 0) {
    flags.set(&V::g1_heap_region_size, fitting);
    return;
  }
  const std::size_t region = rounded_region_size(flags->g1_heap_region_size);
  flags.set(&V::g1_heap_region_size, region, "rounded up to a power of two of at least 1m");

  const Argument& argument = flags.argument(&V::g1_heap_region_size);
  const std::string heap = format_bytes(flags->max_heap_size);
  if (region < fitting) {
    argument.refuse(
        fmt::format("a heap of {} would have {} regions, and the limit is {}; use -XX:G1HeapRegionSize={} or -Xmx{}",
                    heap, ceil_div(flags->max_heap_size, region), region_limit, format_bytes(fitting),
                    format_bytes(region_limit * region)));
  }
  if (flags->max_heap_size <= region) {
    argument.refuse(fmt::format("a heap of {} would be a single region; use -XX:G1HeapRegionSize={} or at least -Xmx{}",
                                heap, format_bytes(fitting), format_bytes(2 * region)));
  }
}

void resolve_object_alignment(FlagSet& flags) {
  constexpr auto alignment = &V::object_alignment_in_bytes;
  if (!std::has_single_bit(flags->object_alignment_in_bytes)) flags.argument(alignment).refuse("must be 8 or 16");
  if (flags->max_heap_size <= reach_of(flags->object_alignment_in_bytes)) return;
  if (flags.given(alignment)) flags.argument(alignment).refuse("references then reach only 32g; use 16 or -Xmx32g");
  flags.set(alignment, 16);
}

}  // namespace

void size_heap(FlagSet& flags, std::size_t memory_bytes) {
  const std::size_t ram = resolve_ram(flags, memory_bytes);
  resolve_max_heap(flags, ram);
  resolve_initial_and_min_heap(flags, ram);
  resolve_regions(flags);
  resolve_object_alignment(flags);

  const std::size_t alignment = std::max(flags->g1_heap_region_size, least_heap_alignment);
  for (const auto size : {&V::max_heap_size, &V::initial_heap_size, &V::min_heap_size}) {
    flags.set(size, align_up(flags.values().*size, alignment),
              "rounded up to a multiple of " + format_bytes(alignment));
  }
}

}  // namespace g1
