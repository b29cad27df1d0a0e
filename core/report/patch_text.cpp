#include "report/patch_text.hpp"

#include "base/overloaded.hpp"
#include "report/advice_text.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

std::string trouble_text(const Risk& risk) {
  const auto& site = risk.worst();
  const auto limit = seconds_text(risk.limit.seconds.value_or(0));
  const auto where = fmt::format("on {}, up to {}.", place_text(*site.series),
                                 day_text(site.series->runs.back().day()));
  if (site.timeouts == 0)
    return fmt::format("{} took up to {} of its {} limit {}", risk.test,
                       seconds_text(site.worst_seconds.value_or(0)), limit, where);
  return fmt::format("{} hit the {} limit in {} of {} {}", risk.test, limit, site.timeouts,
                     counted(static_cast<std::size_t>(site.runs), "run"), where);
}

std::string expectation_text(const Change& change) {
  if (change.as<TimeCases>() != nullptr) return " Case times will show where that time goes.";
  if (!change.forecast) return "";
  const auto expect = [&](const std::string& when) {
    return fmt::format(" Expect {}{}.", forecast_text(*change.forecast), when);
  };
  return std::visit(
      Overloaded{
          [&](const ChangeCases& cases) {
            Names steps;
            if (!cases.disable.empty())
              steps.push_back(" without " + counted(cases.disable.size(), "slow case"));
            if (!cases.enable.empty())
              steps.push_back(" with " + counted(cases.enable.size(), "case") + " put back");
            return expect(join(steps, " and"));
          },
          [&](const Split& split) {
            return expect(fmt::format(" in each of {} parts", split.parts));
          },
          [&](const RunAlone&) { return expect(" when it runs alone"); },
          [&](const RaiseLimit&) { return expect(""); },
          [](const DisableTest&) { return std::string(); },
          [&](const DisableType& type) {
            return expect(fmt::format(" with {} off for the whole build", type.option));
          },
          [](const TimeCases&) { return std::string(); },
          [](const NoEdit&) { return std::string(); },
      },
      change.remedy);
}

std::string explain_item(const PatchItem& item) {
  auto text = trouble_text(item.advice->risk) + expectation_text(item.change);
  // A reviewer cannot tell from a position what is lost.
  Names typed;
  for (const auto& name : item.change.cases().disable) {
    if (auto shown = case_text(*item.advice, name); shown != name)
      typed.push_back(std::move(shown));
  }
  if (!typed.empty()) text += fmt::format(" These are {}.", join(typed, ", "));
  return text;
}

std::string commit_message(const std::vector<PatchItem>& items, bool keeps_output) {
  if (items.empty())
    return keeps_output ? "Keep the output of passing tests whole\n"
                        : "Update how test overrides find their builds\n";
  std::set<std::string> tests;
  std::string body;
  for (const auto& item : items) {
    const auto& change = item.change;
    tests.insert(change.test);
    body += "\n" + wrapped(fmt::format("{} ({}): {}", change.build, name_of(change.action()),
                                       explain_item(item)),
                           "");
    for (const auto& name : change.cases().disable)
      body += "  off: " + one_line(case_text(*item.advice, name)) + "\n";
    for (const auto& name : change.cases().enable)
      body += "  on: " + one_line(case_text(*item.advice, name)) + "\n";
    if (const auto* type = change.as<DisableType>()) {
      for (const auto& on : item.advice->offer_of_option(type->option)->option_effect->tests)
        body += "  " + one_line(effect_text(on)) + "\n";
    }
    for (const auto& link : item.advice->links) body += "  " + one_line(link) + "\n";
  }
  const auto subject = tests.size() == 1 ? one_line(*tests.begin()) : counted(tests.size(), "test");
  const auto only_times = [](const PatchItem& item) {
    return item.change.as<TimeCases>() != nullptr;
  };
  if (std::ranges::all_of(items, only_times))
    return fmt::format("Print the case times of {}\n{}", subject, body);
  return fmt::format("Fit {} into the time limit\n{}", subject, body);
}

}  // namespace

PatchWording patch_wording() {
  return {explain_item, commit_message};
}

}  // namespace overrun
