#include "report/news.hpp"

#include "report/failure_text.hpp"
#include "report/follow_up_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

std::string against_limit_text(const Advice& advice) {
  const auto& risk = advice.risk;
  const auto limit = seconds_text(risk.limit.seconds.value_or(0));
  if (risk.worst().timeouts == 0)
    return fmt::format("Took up to {} of {}", seconds_text(risk.worst().worst_seconds.value_or(0)),
                       limit);
  if (advice.cause == Cause::slow_cases && advice.unchanged)
    return fmt::format("Needs about {}; the limit is {}", seconds_text(advice.unchanged->seconds),
                       limit);
  return fmt::format("Timed out in {} of {}", risk.timeouts(),
                     counted(static_cast<std::size_t>(risk.runs()), "run"));
}

/// `builds` is the advice for one test.
News news_of_test(const std::vector<const Advice*>& builds) {
  News news{.kind = News::Kind::near_limit,
            .test = builds.front()->risk.test,
            .text = against_limit_text(*builds.front()),
            .risk = &builds.front()->risk};
  std::size_t over = 0;
  for (const auto* advice : builds) {
    const bool is_over = advice->risk.worst().timeouts > 0;
    over += static_cast<std::size_t>(is_over);
    news.builds.push_back(advice->risk.build);
    news.keys.push_back(join({is_over ? "timeout" : "near", news.test, advice->risk.build}, "\n"));
  }
  if (over > 0) news.kind = News::Kind::timeout;
  if (over > 0 && over < builds.size())
    news.text = fmt::format("Over the limit in {}, near it in {}", counted(over, "build"),
                            builds.size() - over);
  return news;
}

void add_tests_at_risk(const std::vector<const Advice*>& advice, std::vector<News>& all) {
  Names order;
  std::map<std::string, std::vector<const Advice*>> by_test;
  for (const auto* each : advice) {
    if (each->risk.level() < Level::act) continue;
    auto& builds = by_test[each->risk.test];
    if (builds.empty()) order.push_back(each->risk.test);
    builds.push_back(each);
  }
  for (const auto& test : order) all.push_back(news_of_test(by_test[test]));
}

void add_slower_machines(const std::vector<const Advice*>& advice, std::vector<News>& all) {
  std::map<std::string, News> by_site;
  for (const auto* each : advice) {
    const auto& step = each->risk.worst().trend.step;
    if (!step || step->machine_ratio <= 1 || !step->is_the_machine()) continue;
    const auto& site = step->first->submission->site;
    const auto text = fmt::format("{:.1f} times as long since {}", step->machine_ratio,
                                  day_text(step->first->day()));
    const News first{
        .kind = News::Kind::slower, .text = text, .keys = {"slower\n" + site}, .risk = &each->risk};
    auto& builds = by_site.try_emplace(site, first).first->second.builds;
    if (!has(builds, each->risk.build)) builds.push_back(each->risk.build);
  }
  for (auto& [site, news] : by_site) all.push_back(std::move(news));
}

News news_of_group(const FailureGroup& group, News::Kind kind) {
  const auto& lead = group.lead();
  News news{kind, lead.test, {lead.build}, lead.signature.text, news_keys(group)};
  news.group = &group;
  std::ranges::copy_if(group.builds, std::back_inserter(news.builds),
                       [&](const std::string& build) { return build != lead.build; });
  return news;
}

void add_follow_ups(const std::vector<FollowUp>& follow_ups, std::vector<News>& all) {
  for (const auto& result : follow_ups) {
    if (!result.is_news() || result.timeouts > 0) continue;
    const auto& change = result.change;
    const auto kind =
        result.effect == Effect::in_effect ? News::Kind::fixed : News::Kind::patch_without_effect;
    all.push_back({kind,
                   change.test,
                   {change.build},
                   "Your patch: " + follow_up_text(result),
                   {join({std::string(name_of(result.effect)), change.test, change.build}, "\n")}});
  }
}

}  // namespace

bool is_open_failure(const FailureGroup& group) {
  const auto& lead = group.lead();
  return lead.state != FailureState::fixed && lead.signature.kind != FailureKind::timeout &&
         lead.pull_request.empty() && !group.is_known();
}

FailingTests count_failing(const std::vector<const FailureGroup*>& groups) {
  std::map<std::string_view, bool> fails_now;
  for (const auto* group : groups) {
    for (const auto& failure : group->failures) {
      if (failure.test.empty() || failure.state == FailureState::fixed) continue;
      fails_now[failure.test] |=
          failure.state == FailureState::fresh || failure.state == FailureState::persistent;
    }
  }
  FailingTests counts;
  for (const auto& [test, is_failing] : fails_now) ++(is_failing ? counts.now : counts.lately);
  return counts;
}

Names news_keys(const FailureGroup& group) {
  Names keys;
  for (const auto& failure : group.failures) {
    const auto* kind = failure.state == FailureState::fixed ? "fixed" : "failure";
    keys.push_back(join({kind, failure.test, failure.build, failure.signature.text}, "\n"));
  }
  return keys;
}

std::string last_night_text(const BuildNights& row) {
  const auto& night = row.nights.back();
  const auto what = night.state == NightState::broken ? "Last night: " + night_note(night)
                                                      : "No results last night";
  return fmt::format("{}. It reported on {} of the last {}.", what, row.delivered(),
                     row.nights.size());
}

std::vector<News> collect_news(const std::vector<const Advice*>& advice,
                               const std::vector<FailureGroup>& groups,
                               const std::vector<BuildNights>& nights,
                               const std::vector<FollowUp>& follow_ups) {
  std::vector<News> all;
  add_tests_at_risk(advice, all);
  add_slower_machines(advice, all);
  add_follow_ups(follow_ups, all);
  for (const auto& group : groups) {
    // A broken job shows as its build's lack of results.
    if (group.lead().test.empty()) continue;
    if (is_open_failure(group)) all.push_back(news_of_group(group, News::Kind::failure));
    if (group.state() == FailureState::fixed)
      all.push_back(news_of_group(group, News::Kind::fixed));
  }
  for (const auto& row : nights) {
    if (!row.is_down()) continue;
    all.push_back({.kind = News::Kind::no_results,
                   .builds = {row.build},
                   .text = last_night_text(row),
                   .keys = {"down\n" + row.build},
                   .nights = &row});
  }
  std::ranges::stable_sort(all, {}, &News::kind);
  return all;
}

}  // namespace overrun
