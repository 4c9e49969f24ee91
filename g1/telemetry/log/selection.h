#pragma once

#include <string_view>

#include "g1/telemetry/log/topics.h"

namespace g1::logging {

/// Applies one `tag[+tag...][*][=level]` or `all[=level]`. Returns false if it asks for lines and no topic has its
/// tags. Throws BadInput for bad syntax, or a tag that HotSpot does not know either.
bool apply_selection(std::string_view selection, Thresholds& thresholds);

}  // namespace g1::logging
