#pragma once

#include <string_view>

// The options of the java command other than -XX flags.

namespace g1 {

/// Whether the option's value is the next word, as with `--add-opens`.
bool takes_next_word(std::string_view option);

/// Why a real option of the java command has no effect in g1lab. Empty if java has no such option.
std::string_view launcher_skip_reason(std::string_view option);

/// Whether a word that is no well-formed option seems meant as a flag, as `-xmx1g` and `XX:+UseG1GC` do.
bool looks_like_damaged_flag(std::string_view word);

}  // namespace g1
