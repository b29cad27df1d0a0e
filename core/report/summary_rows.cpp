#include "report/summary_rows.hpp"

#include "report/advice_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

std::string one_or_count(const Names& names, std::string_view noun) {
  if (names.empty()) return "";
  return names.size() == 1 ? names.front() : counted(names.size(), noun);
}

}  // namespace

Record advice_summary(const Advice& advice) {
  const auto& change = advice.change;
  const auto& limit = advice.risk.limit.seconds;
  return {{"level", name_of(advice.risk.level())},
          {"test", advice.risk.test},
          {"build", advice.risk.build},
          {"advice", change_title(change) + (advice.is_unverified() ? "*" : "")},
          {"next_run", change.forecast ? seconds_text(change.forecast->seconds) : ""},
          {"limit", limit ? seconds_text(*limit) : ""},
          {"cause", name_of(advice.cause)}};
}

std::string advice_headline(const std::vector<Advice>& advice) {
  const auto count = [&](Level level) {
    return std::ranges::count(advice, level, [](const Advice& one) { return one.risk.level(); });
  };
  return fmt::format(
      "{} timing out, {} more to act on, {} to watch.{}", count(Level::timeout), count(Level::act),
      count(Level::watch),
      std::ranges::any_of(advice, &Advice::is_unverified) ? " Advice with * is unverified." : "");
}

Record group_summary(const FailureGroup& group) {
  const auto& lead = group.lead();
  return {{"state", name_of(group.state())},
          {"since", group.origin().first_bad->day},
          {"signature", lead.signature.text},
          {"test", one_or_count(group.tests, "test")},
          {"build", one_or_count(group.builds, "build") +
                        (lead.pull_request.empty() ? "" : " PR " + lead.pull_request)},
          {"issue", lead.issue ? lead.issue->label : ""},
          {"project", lead.project}};
}

}  // namespace overrun
