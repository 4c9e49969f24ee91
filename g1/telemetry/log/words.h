// Taking an -Xlog argument apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace g1::logging {

/// The pieces between separators, empty ones too. A separator between double quotes does not count.
/// Throws BadInput if a quote is left open.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string lower_case(std::string_view text);

}  // namespace g1::logging
