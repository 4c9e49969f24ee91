// The built-in markers. Each is defined in the file of its name, and listed in marker.cpp.
#pragma once

#include "concurrent/marker.h"

namespace g1 {

extern const MarkerEntry finger_marker;
extern const MarkerEntry stealing_marker;
extern const MarkerEntry prefetch_marker;
extern const MarkerEntry ranges_marker;
extern const MarkerEntry packets_marker;
extern const MarkerEntry spans_marker;

/// `prefetch` under MarkRule::extents. Every Full GC marks with it.
extern const MarkerEntry compaction_marker;

}  // namespace g1
