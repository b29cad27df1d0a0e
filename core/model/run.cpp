#include "model/run.hpp"
#include <algorithm>

#include <array>

namespace overrun {

std::string_view name_of(Status status) {
  constexpr std::array names{"passed", "skipped", "failed", "timeout"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(CaseStatus status) {
  constexpr std::array names{"passed", "skipped", "failed", "interrupted"};
  return names.at(static_cast<std::size_t>(status));
}

const CaseResult* CaseLog::interrupted() const {
  for (auto result = cases.rbegin(); result != cases.rend(); ++result) {
    if (result->status == CaseStatus::interrupted) return &*result;
  }
  return nullptr;
}

double CaseLog::finished_seconds() const {
  double sum = 0;
  for (const auto& result : cases) sum += result.seconds.value_or(0);
  return sum;
}

bool CaseLog::accounts_for_the_rest() const {
  return !truncated && interrupted() != nullptr &&
         std::ranges::all_of(cases, [](const CaseResult& result) {
           return result.seconds || result.status == CaseStatus::interrupted;
         });
}

}  // namespace overrun
