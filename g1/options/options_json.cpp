#include "g1/options/options_json.h"

#include <nlohmann/json.hpp>

namespace g1 {

nlohmann::json flags_json(const Options& options) {
  auto flags = nlohmann::json::object();
  for (const FlagState& flag : options.flags) {
    std::visit([&](auto value) { flags[std::string{flag.name}] = value; }, flag.value);
  }
  return flags;
}

nlohmann::json ignored_json(const Options& options) {
  auto ignored = nlohmann::json::array();
  for (const IgnoredOption& entry : options.ignored) {
    ignored.push_back({{"option", entry.option}, {"where", entry.where}, {"reason", entry.reason}});
  }
  // A skipped option may hold any bytes, and JSON only UTF-8.
  return nlohmann::json::parse(ignored.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace g1
