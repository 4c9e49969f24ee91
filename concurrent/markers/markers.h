// One function for each built-in marker, defined in the file of its name.
#pragma once

#include "concurrent/marker.h"

namespace g1 {

std::unique_ptr<Marker> make_prefetch_marker(const MarkerLimits& limits);

}  // namespace g1
