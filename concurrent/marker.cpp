#include "concurrent/marker.h"

#include "concurrent/markers/markers.h"
#include "regions/catalog.h"

namespace g1 {
namespace {

std::vector<MarkerEntry>& known_markers() {
  static std::vector catalog{finger_marker, stealing_marker, prefetch_marker,
                             ranges_marker, packets_marker,  spans_marker};
  return catalog;
}

}  // namespace

void add_marker(const MarkerEntry& entry) {
  if (entry.name == "all" || std::ranges::count(known_markers(), entry.name, &MarkerEntry::name) > 0) {
    throw BadInput{"the marker name '" + std::string{entry.name} + "' is taken"};
  }
  known_markers().push_back(entry);
}

std::span<const MarkerEntry> marker_catalog() { return known_markers(); }

const MarkerEntry& find_marker(std::string_view name) { return find_named(marker_catalog(), name, "marker"); }

}  // namespace g1
