#include "advice/change.hpp"

namespace overrun {
namespace {

/// Asks each kind whether the saved change is its own.
template <RemedyKind... Kinds>
void restore_into(std::variant<Kinds...>& remedy, const SavedChange& saved) {
  const auto take = [&](auto restored) {
    if (restored) remedy = std::move(*restored);
  };
  (take(Kinds::restore(saved)), ...);
}

}  // namespace

Action Change::action() const {
  return std::visit([](const auto& kind) { return kind.action(); }, remedy);
}

Scope Change::scope() const {
  return std::visit([](const auto& kind) { return kind.scope; }, remedy);
}

bool Change::drops(std::string_view case_name) const {
  return std::visit([&](const auto& kind) { return kind.loses(case_name); }, remedy);
}

const ChangeCases& Change::cases() const {
  static const ChangeCases none;
  const auto* named = as<ChangeCases>();
  return named != nullptr ? *named : none;
}

const Names& Change::lost_cases() const {
  const auto* type = as<DisableType>();
  return type != nullptr ? type->cases : cases().disable;
}

SavedChange Change::saved() const {
  SavedChange result{.project = project,
                     .build = build,
                     .test = test,
                     .action = action(),
                     .forecast = forecast,
                     .newest_run = newest_run};
  std::visit([&](const auto& kind) { kind.save(result); }, remedy);
  return result;
}

Change Change::restore(const SavedChange& saved) {
  Change change{saved.project, saved.build, saved.test, saved.newest_run, {}, saved.forecast};
  restore_into(change.remedy, saved);
  return change;
}

}  // namespace overrun
