#include "concurrent/marker.h"

#include <array>

#include "concurrent/markers/markers.h"
#include "regions/catalog.h"

namespace g1 {

std::span<const MarkerEntry> marker_catalog() {
  static constexpr std::array catalog{
      MarkerEntry{"prefetch", "edge order behind a prefetching FIFO, with work stealing", make_prefetch_marker},
  };
  return catalog;
}

const MarkerEntry& find_marker(std::string_view name) { return find_named(marker_catalog(), name, "marker"); }

}  // namespace g1
