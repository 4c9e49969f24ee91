#include "bench/check_command.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "bench/check/suite.h"
#include "bench/check/watchdog.h"
#include "bench/console.h"
#include "bench/exit_status.h"
#include "bench/report.h"
#include "g1/cycle/barrier_kind.h"
#include "g1/variants.h"
#include "regions/errors.h"

namespace g1 {
namespace {

constexpr std::uint64_t default_check_rounds = 5;
#ifdef G1LAB_SANITIZED
constexpr std::uint64_t default_patience_seconds = 200;
#else
constexpr std::uint64_t default_patience_seconds = 10;
#endif

struct Examinee {
  Settings variants;
  std::vector<CheckCase> cases;
};

template <class Catalog>
std::vector<std::string> chosen_or_each(const std::string& chosen, const Catalog& catalog) {
  if (!chosen.empty()) return {chosen};
  std::vector<std::string> names;
  for (const auto& entry : catalog) names.emplace_back(entry.name);
  return names;
}

void keep_cases_named(const std::string& wanted, std::vector<CheckCase>& cases) {
  const auto is_other = [&](const CheckCase& one) { return !(one.name + '/').starts_with(wanted + '/'); };
  if (std::ranges::all_of(cases, is_other)) {
    std::string names;
    for (const CheckCase& one : cases) names += "\n  " + one.name;
    throw BadInput{fmt::format(
        "no case '{}' among those that the other options leave; choose one, or its first parts:{}", wanted, names)};
  }
  std::erase_if(cases, is_other);
}

std::vector<Examinee> examinees_of(const CheckRequest& request) {
  const bool all = request.marker == "all";
  for (const std::string& option : request.marker_options) {
    const auto takes_it = [&](const MarkerEntry& marker) { return applies_to(marker, option); };
    if (all && std::ranges::none_of(marker_catalog(), takes_it)) {
      throw BadInput{fmt::format("no marker has the option '{}'", option)};
    }
  }
  const std::vector terminations = chosen_or_each(request.termination, termination_catalog());
  const std::vector barriers = chosen_or_each(request.barrier, barrier_catalog());
  std::vector<Examinee> examinees;
  for (const MarkerEntry& marker : all ? marker_catalog() : std::span{&find_marker(request.marker), 1}) {
    Settings variants;
    variants.marker = marker.name;
    variants.termination = terminations.front();
    variants.barrier = barriers.front();
    for (const std::string& option : request.marker_options) {
      if (!all || applies_to(marker, option)) variants.marker_options.push_back(option);
    }
    check_variants(variants);
    examinees.push_back({variants, check_cases(variants, terminations, barriers)});
    if (!request.only_case.empty()) keep_cases_named(request.only_case, examinees.back().cases);
  }
  return examinees;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view{"_-+=./"}.find(static_cast<char>(letter)) != std::string::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return std::string{word};
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string{"'\\''"} : std::string{letter};
  return quoted + "'";
}

std::string command_to_repeat(const CheckRequest& request, const Examinee& examinee, const WatchedRun& run) {
  std::string command = "g1lab check " + shell_word(examinee.variants.marker);
  for (const std::string& plugin : request.plugins) command += " --plugin " + shell_word(plugin);
  for (const std::string& option : examinee.variants.marker_options)
    command += " --marker-option " + shell_word(option);
  if (request.patience_seconds) command += fmt::format(" --patience {}", *request.patience_seconds);
  return command + fmt::format(" --case {} --seed {} --rounds 1", examinee.cases[run.case_index].name, run.seed);
}

nlohmann::json tally_json(const CheckTally& tally) {
  return {{"cases", tally.cases},
          {"markings", tally.markings},
          {"aborts", tally.aborts},
          {"played_steps", tally.played_steps},
          {"overflows", tally.overflows},
          {"young_pauses", tally.young_pauses},
          {"freed_arrays", tally.freed_arrays},
          {"reused_regions", tally.reused_regions}};
}

std::string pass_text(const CheckTally& tally) {
  return fmt::format("passed {} cases: {} markings, {} aborted, {} overflows, {} young pauses\n", tally.cases,
                     tally.markings, tally.aborts, tally.overflows, tally.young_pauses);
}

std::string failure_text(const CheckCase& failed, const WatchedRun& run, const std::string& repeat) {
  std::string text = fmt::format("FAILED {}, seed {} ({})\n  ", failed.name, run.seed, run.setup);
  for (const char letter : run.fault) text += letter == '\n' ? std::string{"\n  "} : std::string{letter};
  text += "\n  repeat: " + repeat + '\n';
  return failed.repeats_exactly ? text : text + "  Real threads ran this case, so it may take more rounds to recur.\n";
}

}  // namespace

int check_command(const CheckRequest& request) {
  const std::uint64_t seed = request.seed.value_or(1);
  const std::uint64_t rounds = request.rounds.value_or(default_check_rounds);
  const std::uint64_t patience = request.patience_seconds.value_or(default_patience_seconds);
  if (rounds == 0) throw BadInput{"--rounds needs at least 1"};
  if (patience == 0) throw BadInput{"--patience needs at least 1 second"};
  const std::vector<Examinee> examinees = examinees_of(request);
  const Report report{request.json};

  std::string unshown;
  nlohmann::json json{{"seed", seed}, {"rounds", rounds}, {"passed", true}};
  for (const Examinee& examinee : examinees) {
    const WatchedRun run = run_watched(static_cast<double>(patience),
                                       [&](Witness& witness) { run_cases(examinee.cases, seed, rounds, witness); });
    nlohmann::json& entry = json["markers"].emplace_back(tally_json(run.tally));
    entry["marker"] = examinee.variants.marker;
    entry["passed"] = run.fault.empty();
    const auto announce = [&](const std::string& verdict) {
      unshown += fmt::format("{:<10} {}", examinee.variants.marker, verdict);
      // A closed pipe ends the process, which must not cost the JSON.
      if (!report.wants_json()) show(std::exchange(unshown, {}));
    };
    if (run.fault.empty()) {
      announce(pass_text(run.tally));
      continue;
    }
    const CheckCase& failed = examinee.cases[run.case_index];
    const std::string repeat = command_to_repeat(request, examinee, run);
    announce(failure_text(failed, run, repeat));
    json["passed"] = false;
    entry["failure"] = {
        {"case", failed.name}, {"seed", run.seed}, {"setup", run.setup}, {"fault", run.fault}, {"repeat", repeat}};
  }
  report.deliver(unshown, json);
  return json["passed"] == true ? exit_status::done : exit_status::verify_failed;
}

}  // namespace g1
