#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace g1 {

struct Word {
  std::string text;
  std::size_t line{};
};

/// The words of a line and of its backslash continuations.
using Statement = std::vector<Word>;

enum class WordSyntax {
  mixed,     ///< An option starts with a dash; the rest is shell, properties or YAML around the options.
  all_flags  ///< Every word is a flag, as in the file of -XX:Flags.
};

/// Splits the text of an option file, and drops its comments. Quotes and brackets around options separate words, as the
/// `=` of an assignment does; quotes inside an option keep its value together.
std::vector<Statement> split_statements(std::string_view text, WordSyntax syntax);

}  // namespace g1
