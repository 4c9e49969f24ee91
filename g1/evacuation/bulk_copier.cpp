#include "g1/evacuation/bulk_copier.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "regions/instructions.h"
#include "regions/streaming.h"

namespace g1 {

void BulkCopier::flush() {
  if (count_ == 0) return;
  // Sources are fetched this far ahead. Within a longer one, the CPU's own prefetcher takes over.
  constexpr std::size_t lead_bytes = 4096;
  const std::span jobs = std::span{jobs_}.first(std::exchange(count_, 0));
  const bool wide = has_wide_instructions();
  auto ahead = jobs.begin();
  std::size_t fetched_bytes = 0;
  for (const Job& job : jobs) {
    for (; ahead != jobs.end() && fetched_bytes < job.bytes + lead_bytes; fetched_bytes += ahead++->bytes) {
      prefetch({ahead->object, ahead->object + std::min(ahead->bytes, 2 * lead_bytes)});
    }
    fetched_bytes -= job.bytes;
    stream_copy(job.copy, std::bit_cast<std::uint64_t>(job.header), job.object, job.bytes, wide);
  }
  finish_streaming();
}

}  // namespace g1
