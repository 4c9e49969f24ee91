#include "g1/options/launcher_options.h"

#include <algorithm>
#include <string>
#include <vector>

#include "g1/options/option_table.h"
#include "g1/options/text.h"

namespace g1 {
namespace {

/// Option names. One that ends in `*` stands for all that start so.
class Patterns {
 public:
  explicit Patterns(std::string_view text) : patterns_{split_at_spaces(text)} {}

  bool match(std::string_view option) const {
    return std::ranges::any_of(patterns_, [&](std::string_view pattern) {
      return pattern.ends_with('*') ? option.starts_with(pattern.substr(0, pattern.size() - 1)) : option == pattern;
    });
  }

 private:
  std::vector<std::string_view> patterns_;
};

}  // namespace

bool takes_next_word(std::string_view option) {
  static const Patterns options{
      "-cp -classpath --class-path -p --module-path --upgrade-module-path --add-modules --limit-modules --add-exports "
      "--add-opens --add-reads --patch-module --enable-native-access --source"};
  return options.match(option);
}

std::string_view launcher_skip_reason(std::string_view option) {
  static const Patterns agents{"-javaagent:* -agentlib:* -agentpath:* -Xrun*"};
  static const Patterns others{
      "-server -client -d64 -ea -ea:* -da -da:* -esa -dsa -enableassertions* -disableassertions* "
      "-enablesystemassertions -disablesystemassertions -verbose -verbose:* -showversion -noverify -splash:* "
      "--enable-preview --illegal-access --illegal-native-access --sun-misc-unsafe-memory-access --finalization -Xss* "
      "-Xint -Xcomp -Xmixed -Xbatch -Xrs -Xdebug -Xdiag -Xfuture -Xnoagent -Xnoclassgc -Xshare:* -Xverify* -Xcheck:* "
      "-Xbootclasspath* -XshowSettings* -Xmaxf* -Xminf*"};
  if (option.starts_with("-D")) return "a Java system property";
  if (agents.match(option)) return "an agent, which g1lab never runs";
  const std::string_view name = option.substr(0, option.find_first_of("= "));
  return takes_next_word(name) || others.match(name) ? "a Java option with no counterpart in g1lab" : "";
}

bool looks_like_damaged_flag(std::string_view word) {
  if (!word.starts_with('-') && (contains(word, "-XX:") || contains(word, "-Xm"))) return true;

  while (!word.empty() && leading_identifier(word.substr(0, 1)).empty()) word.remove_prefix(1);
  if (find_option(leading_identifier(word)) != nullptr) return true;

  static const Patterns flags{"xx:* xxx:* x:+* x:-* xx+* xx-*"};
  static const Patterns sizes{"xmx* xms* xmn*"};
  const std::string lowered = lower_case(word);
  const std::size_t digit = lowered.find_first_of("0123456789");
  return flags.match(lowered) || (sizes.match(lowered) && digit <= 4);
}

}  // namespace g1
