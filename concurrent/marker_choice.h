#pragma once

#include "concurrent/marker.h"

namespace g1 {

/// A marker with its parameters and its way of ending.
struct MarkerChoice {
  MarkerEntry marker;
  MarkerOptions options;
  TerminationEntry termination;
};

/// Each of `assignments` is NAME=VALUE, and later ones win. Throws BadInput.
MarkerChoice choose_marker(const MarkerEntry& marker, std::span<const std::string> assignments = {},
                           std::string_view termination = termination_catalog().front().name);

/// Whether `assignment` names one of the marker's parameters.
bool applies_to(const MarkerEntry& marker, std::string_view assignment);

}  // namespace g1
