#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "g1/options/option_table.h"
#include "g1/options/options.h"

namespace g1 {

/// Reads a number as HotSpot does: decimal or 0x hexadecimal, with an optional k, m, g or t. Only a flag of type double
/// takes a fraction. The range is not checked.
std::optional<double> parse_number(const OptionSpec& spec, std::string_view text);

/// `number` in the type of the flag. It must lie in the flag's domain.
FlagValue typed_value(const OptionSpec& spec, double number);

/// In the largest unit that divides it, such as "512m".
std::string format_bytes(std::size_t bytes);

/// As it would be written in an option.
std::string format_value(const OptionSpec& spec, const FlagValue& value);

/// Such as "8m to 64g" or "true or false".
std::string format_domain(const OptionSpec& spec);

}  // namespace g1
