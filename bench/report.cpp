#include "bench/report.h"

#include <unistd.h>

#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

#include "bench/console.h"
#include "bench/plugins.h"
#include "regions/errors.h"

namespace g1 {
namespace {

namespace fs = std::filesystem;

void write_and_close(OutputFile out, const std::function<void(OutputFile&)>& write) {
  write(out);
  out.close();
}

}  // namespace

Report::Report(std::optional<std::string> json_path) : json_path_(std::move(json_path)) {
  if (!wants_json() || json_is_standard_output()) return;
  if (json_path_->empty()) throw BadInput("--json needs a file name, or - for standard output");
  require_writable(*json_path_, *json_path_);
  if (fs::is_other(*json_path_)) return;
  if (is_loaded_library(*json_path_)) throw BadInput("--json would replace the plug-in " + *json_path_);
  target_ = fs::weakly_canonical(*json_path_);
  draft_ = target_.parent_path() / (".g1lab-" + std::to_string(::getpid()) + ".part");
  require_writable(draft_, *json_path_);
}

void Report::deliver(std::string_view table, const std::function<void(OutputFile&)>& write_json) const {
  if (json_is_standard_output()) {
    write_and_close(OutputFile::standard_output(), write_json);
    return;
  }
  if (wants_json()) write_file(write_json);  // first, as a closed pipe on standard output ends the process
  show(table);
}

void Report::deliver(std::string_view table, const nlohmann::json& json) const {
  // A file's name need not be UTF-8.
  const std::string text = json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  deliver(table, std::function([&](OutputFile& out) { out.write(text); }));
}

void Report::write_file(const std::function<void(OutputFile&)>& write_json) const {
  if (draft_.empty()) {
    write_and_close({*json_path_, *json_path_}, write_json);
    return;
  }
  try {
    write_and_close({draft_, *json_path_}, write_json);
    move_file(draft_, target_);
  } catch (...) {
    std::error_code already_failing;
    fs::remove(draft_, already_failing);
    throw;
  }
}

}  // namespace g1
