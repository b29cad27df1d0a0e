#include "advice/remedies/disable_type.hpp"

#include "timing/profile.hpp"

namespace overrun {

std::optional<bool> DisableType::shows_in(const StoredRun& run) const {
  if (run.log() == nullptr) return std::nullopt;
  if (std::ranges::any_of(run.log()->cases, [&](const CaseResult& ran) { return loses(ran.name); }))
    return false;
  if (!has_whole_log(run)) return std::nullopt;
  return true;
}

void DisableType::save(SavedChange& saved) const {
  saved.build_option = option;
  saved.disable = cases;
}

std::optional<DisableType> DisableType::restore(const SavedChange& saved) {
  if (saved.action != Action::disable_type) return std::nullopt;
  return DisableType{saved.build_option, saved.disable};
}

}  // namespace overrun
