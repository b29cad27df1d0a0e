#include "advice/remedies/change_cases.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/profile.hpp"

namespace overrun {

std::optional<bool> ChangeCases::shows_in(const StoredRun& run) const {
  const auto* log = run.log();
  if (log == nullptr) return std::nullopt;
  const auto ran = [&](const std::string& name) {
    return std::ranges::find(log->cases, name, &CaseResult::name) != log->cases.end();
  };
  if (std::ranges::any_of(disable, ran)) return false;
  if (const auto text = filter_of(run)) {
    const auto filter = read_filter(log->framework, run.details->command, *text);
    const auto runs = [&](const std::string& name) { return filter->runs(name); };
    return std::ranges::none_of(disable, runs) && std::ranges::all_of(enable, runs);
  }
  // A case that is missing from truncated or cut output may have run all the same.
  if (!has_whole_log(run)) return std::nullopt;
  return std::ranges::all_of(enable, ran);
}

void ChangeCases::save(SavedChange& saved) const {
  saved.disable = disable;
  saved.enable = enable;
}

std::optional<ChangeCases> ChangeCases::restore(const SavedChange& saved) {
  if (saved.action == Action::disable_type) return std::nullopt;
  if (saved.disable.empty() && saved.enable.empty()) return std::nullopt;
  return ChangeCases{saved.disable, saved.enable};
}

}  // namespace overrun
