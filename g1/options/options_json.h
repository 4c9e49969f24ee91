#pragma once

#include <nlohmann/json_fwd.hpp>

#include "g1/options/options.h"

namespace g1 {

/// {HotSpot's name: the effective number or boolean}
nlohmann::json flags_json(const Options& options);

/// [{option, where, reason}]
nlohmann::json ignored_json(const Options& options);

}  // namespace g1
