#include "model/case_name.hpp"

#include <algorithm>
#include <array>

namespace overrun {
namespace {

constexpr std::array<std::string_view, 5> type_kind_names{"scalar", "ordinal", "offset", "layout",
                                                          "space"};

/// Cuts at the commas that stand outside any `<>`.
Names types_in_role(std::string_view role) {
  Names types{""};
  int depth = 0;
  for (const char c : role) {
    depth += static_cast<int>(c == '<') - static_cast<int>(c == '>');
    if (c == ',' && depth == 0) {
      types.emplace_back();
    } else {
      types.back() += c;
    }
  }
  std::erase(types, "");
  return types;
}

}  // namespace

std::string_view name_of(TypeKind kind) {
  return type_kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<TypeKind> type_kind_named(std::string_view name) {
  const auto* found = std::ranges::find(type_kind_names, name);
  if (found == type_kind_names.end()) return std::nullopt;
  return static_cast<TypeKind>(found - type_kind_names.begin());
}

std::vector<CaseType> CaseName::types() const {
  std::vector<CaseType> all;
  const auto add = [&](TypeKind kind, const Names& names) {
    for (const auto& name : names) {
      CaseType type{kind, name};
      if (std::ranges::find(all, type) == all.end()) all.push_back(std::move(type));
    }
  };
  add(TypeKind::scalar, types_in_role(scalar));
  if (!ordinal.empty()) add(TypeKind::ordinal, {ordinal});
  add(TypeKind::offset, types_in_role(offset));
  add(TypeKind::layout, types_in_role(layout));
  add(TypeKind::space, types_in_role(space));
  return all;
}

std::vector<bool> preferred_twins(const std::vector<CaseName>& twins, const Names& type_order) {
  for (const auto role : {&CaseName::space, &CaseName::offset, &CaseName::scalar,
                          &CaseName::ordinal, &CaseName::layout}) {
    std::vector<std::vector<std::ptrdiff_t>> ranks;
    for (const auto& twin : twins) {
      auto& rank = ranks.emplace_back();
      for (const auto& type : types_in_role(twin.*role)) {
        rank.push_back(std::ranges::find(type_order, type) - type_order.begin());
      }
      rank.push_back(std::ssize(type_order));  // a missing type ranks as an unlisted one
    }
    if (std::ranges::adjacent_find(ranks, std::ranges::not_equal_to()) == ranks.end()) continue;
    const auto best = *std::ranges::min_element(ranks);
    std::vector<bool> preferred;
    for (const auto& rank : ranks) preferred.push_back(rank == best);
    return preferred;
  }
  return std::vector<bool>(twins.size(), false);
}

std::string backend_of_suite(std::string_view case_name) {
  const auto suite = lower(case_name.substr(0, case_name.find('.')));
  return has({"serial", "openmp", "threads", "cuda", "hip", "sycl"}, suite) ? suite : "";
}

}  // namespace overrun
