#include "g1/telemetry/log/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "g1/telemetry/log/words.h"
#include "regions/errors.h"

namespace g1::logging {
namespace {

// As `java -Xlog:help` lists them in JDK 25. They tell a misspelt tag from one that has no lines here.
constexpr std::string_view hotspot_tags =
    "add age alloc annotation aot arguments array attach barrier blocks bot breakpoint bytecode cause cds census "
    "class classhisto cleanup codecache compaction compilation condy constantpool constraints container "
    "continuations coops cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies director "
    "dump dynamic ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake hashtables "
    "heap heapdump humongous ihop iklass indy init inlinecache inlining install interpreter itables jfr jit jmethod "
    "jni jvmci jvmti lambda library link liveness load loader logging malloc map mark marking membername memops "
    "metadata metaspace methodcomparator methodhandles methodtrace mirror mmu module monitorinflation "
    "monitormismatch monitortable native nestmates nmethod nmt normalize numa objecttagging obsolete oldobject oom "
    "oopmap oops oopstorage os owner page pagesize parser patch path perf periodic phases plab placeholders preempt "
    "preorder preview promotion ptrqueue purge record redefine ref refine region reloc remset resolve safepoint "
    "sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk start startup startuptime state "
    "stats streaming stringdedup stringtable stubs subclass survivor suspend sweep symboltable system table task "
    "thread throttle timer tlab tracking training trimnative unload unmap unshareable update valuebasedclasses "
    "verification verify vmmutex vmoperation vmthread vtables vtablestubs";

using Tags = std::vector<std::string_view>;

bool has(const Tags& tags, std::string_view tag) { return std::ranges::find(tags, tag) != tags.end(); }

bool is_known(std::string_view tag) {
  return has(split(hotspot_tags, ' '), tag) ||
         std::ranges::any_of(topic_tags, [&](std::string_view topic) { return has(split(topic, ','), tag); });
}

Level parse_level(std::string_view name) {
  const auto found = std::ranges::find(level_names, name);
  if (found == level_names.end()) {
    throw BadInput(fmt::format("unknown level '{}'; the levels are {}", name, fmt::join(level_names, ", ")));
  }
  return static_cast<Level>(found - level_names.begin());
}

Tags parse_tags(std::string_view text) {
  Tags tags;
  for (const std::string_view tag : split(text, '+')) {
    if (!is_known(tag)) {
      std::string choices = fmt::format("{}", fmt::join(topic_tags, " "));
      std::ranges::replace(choices, ',', '+');
      throw BadInput(fmt::format("unknown tag '{}'; lines are written for: {}", tag, choices));
    }
    if (has(tags, tag)) throw BadInput(fmt::format("the tag '{}' is given twice", tag));
    tags.push_back(tag);
  }
  return tags;
}

}  // namespace

bool apply_selection(std::string_view selection, Thresholds& thresholds) {
  const std::string lower = lower_case(selection);
  const std::size_t equals = lower.find('=');
  const Level level = equals == std::string::npos ? Level::info : parse_level(lower.substr(equals + 1));
  std::string_view names = std::string_view(lower).substr(0, equals);
  if (names == "all") {
    thresholds.fill(level);
    return true;
  }
  const bool wildcard = names.ends_with('*');
  if (wildcard) names.remove_suffix(1);
  const Tags wanted = parse_tags(names);

  bool matched = false;
  for (std::size_t topic = 0; topic < topic_tags.size(); ++topic) {
    const Tags carried = split(topic_tags[topic], ',');
    if (!wildcard && carried.size() != wanted.size()) continue;
    if (!std::ranges::all_of(wanted, [&](std::string_view tag) { return has(carried, tag); })) continue;
    thresholds[topic] = level;
    matched = true;
  }
  return matched || level == Level::off;
}

}  // namespace g1::logging
