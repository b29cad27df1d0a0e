#include "patch/cover_guard.hpp"

#include "patch/style.hpp"

namespace overrun {

void CoverGuard::check(const PatchItem& item, const Names& others) const {
  if (!shared_ && others.empty()) return;
  const auto& change = item.change;
  if (!others.empty() && change.scope() == Scope::build) {
    throw Inexpressible("it shares a file or a condition with {}, which would lose the type too",
                        some_of(others, 1));
  }
  const auto moves = [&](const std::string& name) { return !item.advice->catalog->is_fixed(name); };
  if (!others.empty() && std::ranges::any_of(change.cases().disable, moves)) {
    throw Inexpressible(
        "it shares a file or a condition with {}, where its cases' positions may mean other types",
        some_of(others, 1));
  }
  for (const auto& [name, builds] : *item.advice->passes_in) {
    if (!change.drops(name) || builds == Names{change.build}) continue;
    const auto earlier = off_.find({change.test, name});
    const auto is_off = [&](const std::string& build) {
      return build == change.build || has(others, build) ||
             (earlier != off_.end() && has(earlier->second, build));
    };
    if (std::ranges::all_of(builds, is_off)) {
      throw Inexpressible(
          "builds share a file or a condition, so that {} would then pass nowhere; pick other "
          "cases with --disable, or give the build its own",
          name);
    }
  }
}

void CoverGuard::note(const PatchItem& item, const Names& others) {
  for (const auto& [name, builds] : *item.advice->passes_in) {
    if (!item.change.drops(name)) continue;
    auto& where = off_[{item.change.test, name}];
    where.push_back(item.change.build);
    where.insert(where.end(), others.begin(), others.end());
    shared_ |= !others.empty();
  }
}

}  // namespace overrun
