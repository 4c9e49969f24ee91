#include "g1/stress.h"

#include <fmt/core.h>

#include <algorithm>

#include "g1/policy/old_groups.h"

namespace g1 {

std::vector<std::string> stress_flags(std::uint64_t seed) {
  const auto flag = [&seed](const char* name, std::size_t smallest, unsigned doublings) {
    return fmt::format("-XX:{}={}", name, smallest << (mix(seed += splitmix_step) % (doublings + 1)));
  };
  return {flag("G1SATBBufferSize", 1, 6),
          flag("G1UpdateBufferSize", 1, 6),
          flag("MarkStackSize", kb, 3),
          flag("TLABSize", 2 * kb, 2),
          flag("YoungPLABSize", 260, 3),
          flag("OldPLABSize", 260, 3),
          "-XX:-ResizePLAB",
          "-XX:G1RSetUpdatingPauseTimePercent=0"};
}

void Stress::adapt_to(std::size_t heap_bytes) {
  constexpr std::size_t heap_bytes_per_allocation = 8 * kb;
  allocations_per_pause_.store(std::max<std::size_t>(256, heap_bytes / heap_bytes_per_allocation),
                               std::memory_order_relaxed);
}

void Stress::vary(CollectionSetChoice& choice, std::span<const GroupFacts> candidates) {
  if (candidates.empty() || below(2) == 0) return;
  choice.groups = 1;
  choice.old_regions = candidates.front().regions;
  choice.optional_groups = candidates.size() - 1;
  choice.optional_regions = regions_in(candidates.subspan(1));
  choice.reason = "overruled by --stress";
}

void Stress::vary(OptionalRound& round, std::span<const GroupFacts> optional) {
  if (below(2) == 0) return;
  round.groups = std::min<std::size_t>(below(3), optional.size());
  round.regions = regions_in(optional.first(round.groups));
  round.reason = "overruled by --stress";
}

FailingCopySpace::FailingCopySpace(CopySpace& real, Stress* stress)
    : real_{real},
      stress_{stress},
      refused_percent_{stress != nullptr && stress->below(8) == 0 ? 1 + stress->below(100) : 0} {}

Extent FailingCopySpace::allocate(Destination destination, std::size_t minimum, std::size_t desired) {
  Jitter::point();
  if (refused_percent_ > 0 && stress_->below(100) < refused_percent_) return {};
  return real_.allocate(destination, minimum, desired);
}

}  // namespace g1
