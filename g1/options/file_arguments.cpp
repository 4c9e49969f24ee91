#include "g1/options/file_arguments.h"

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <optional>
#include <span>

#include "g1/options/launcher_options.h"
#include "g1/options/option_words.h"
#include "g1/options/text.h"
#include "regions/errors.h"

namespace g1 {
namespace {

constexpr unsigned jdk_version = 25;

using Words = std::span<const Word>;

Argument argument_of(Words words, std::string_view path, std::string skip_reason = {}) {
  Argument argument{words.front().text, fmt::format("{}:{}", path, words.front().line), std::move(skip_reason)};
  for (const Word& word : words.subspan(1)) argument.text += " " + word.text;
  return argument;
}

/// Whether a prefix such as `17:`, `14-:` or `8-13:` includes the JDK that g1lab follows. Empty for any other word.
std::optional<bool> version_prefix_applies(std::string_view word) {
  const char* const end = word.data() + word.size();
  unsigned first = 0;
  auto [stop, error] = std::from_chars(word.data(), end, first);
  if (error != std::errc{}) return std::nullopt;
  unsigned last = first;
  if (stop != end && *stop == '-') {
    last = std::numeric_limits<unsigned>::max();
    stop = std::from_chars(stop + 1, end, last).ptr;
  }
  if (std::string_view{stop, end} != ":") return std::nullopt;
  return first <= jdk_version && jdk_version <= last;
}

bool is_option(std::string_view word) {
  return word.starts_with('-') && word.find_first_not_of('-') != std::string_view::npos;
}
bool is_java(std::string_view word) { return word == "java" || word.ends_with("/java") || word.ends_with("java.exe"); }

void add_arguments(Words words, std::string_view path, std::vector<Argument>& arguments) {
  if (const auto applies = version_prefix_applies(words.front().text); applies && words.size() > 1) {
    const std::string prefix = words.front().text;
    words = words.subspan(1);
    if (!*applies) {
      arguments.push_back(
          argument_of(words, path, fmt::format("the prefix {} leaves out JDK {}", prefix, jdk_version)));
      return;
    }
  }
  bool in_java_command = false;
  for (std::size_t length = 1; !words.empty(); words = words.subspan(length)) {
    const std::string& word = words.front().text;
    length = takes_next_word(word) && words.size() > 1 ? 2 : 1;
    Argument argument = argument_of(words.first(length), path);

    const bool main_class = in_java_command && !word.starts_with('-') && !has_template(word);
    if (word != "-jar" && (is_option(word) || looks_like_damaged_flag(word))) {
      if (word.starts_with("-J-")) argument.text.erase(0, 2);  // How sbt and the JDK's tools pass on a JVM option.
      arguments.push_back(std::move(argument));
    } else if (word == "-jar" || main_class) {
      // Options may stand between -jar and the jar, but all after the program are its own.
      if (word == "-jar" && words.size() > 1 && is_option(words[1].text)) {
        in_java_command = true;
        continue;
      }
      arguments.push_back(argument_of(words, path, "the Java program and its own arguments"));
      arguments.back().warn = contains(arguments.back().text, " -X");
      return;
    } else if (word.starts_with('@')) {
      argument.skip_reason = "an @FILE is not read from within a file; name it on the command line";
      argument.warn = true;
      arguments.push_back(std::move(argument));
    } else if (is_java(word)) {
      in_java_command = true;
    }
  }
}

}  // namespace

std::vector<Argument> arguments_in(std::string_view text, std::string_view path) {
  const std::vector<Statement> statements = split_statements(text, WordSyntax::mixed);
  std::vector<Argument> arguments;
  for (const Statement& statement : statements) add_arguments(statement, path, arguments);
  if (arguments.empty() && !statements.empty()) {
    throw BadInput{fmt::format("{}: holds no JVM option, such as -Xmx1g or -XX:+UseG1GC", path)};
  }
  return arguments;
}

std::vector<Argument> flags_in(std::string_view text, std::string_view path) {
  std::vector<Argument> arguments;
  for (const Statement& statement : split_statements(text, WordSyntax::all_flags)) {
    for (const Word& word : statement) {
      Argument argument = argument_of({&word, 1}, path);
      if (word.text.starts_with("-X")) argument.refuse("-XX:Flags takes entries without -XX:; use @FILE for this file");
      argument.text.insert(0, "-XX:");
      arguments.push_back(std::move(argument));
    }
  }
  return arguments;
}

}  // namespace g1
