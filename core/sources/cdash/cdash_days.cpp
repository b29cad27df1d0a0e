#include "sources/cdash/cdash_days.hpp"

#include "cache/records.hpp"
#include "cache/store.hpp"
#include "formats/cdash.hpp"
#include "sources/cdash/day_join.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <set>

namespace overrun {
namespace {

constexpr int default_cdash_days = 14;
/// Of a large project, the tests that take longer are fetched first.
constexpr std::string_view slow_seconds = "60";
/// From a day's start. Builds that began late in it report their parts for some hours after it.
constexpr std::chrono::hours day_is_final_after{36};

/// One day on its way in.
struct DayWork : DayReplies {
  bool too_large = false;
  bool parents_asked = false;
  int open_requests = 0;
  std::string failure;
};

class DayPuller {
 public:
  DayPuller(CdashApi& api, const CdashLink& link)
      : api_(api), pull_(api.pull()), link_(link), filters_(link.test_filters) {
    if (link.only_build && filters_.can_narrow()) {
      filters_.add("site", compare_is, link.only_build->first);
      filters_.add("buildname", compare_is, link.only_build->second);
    }
  }

  PulledDays pull(const DayChoice& choice, const DayPullHooks& hooks) {
    plan(choice);
    if (work_.empty()) return pulled();
    // One request first: a wrong address or token is then reported once, and never retried.
    if (!has_indexes_) read_index(work_.front(), *api_.get("index", index_query(work_.front())));
    const bool unfiltered =
        filters_.empty() && !link_.selects_builds() && link_.row_limit.empty() && work_.front().day;
    if (unfiltered && is_large(hooks.large_day)) {
      pull_urgent_rows();
      hooks.after_first_rows(pulled().project, days_);
    }
    for (auto& work : work_) {
      if (!work.index && work.failure.empty()) ask_index(work);
      ask_rows(work, scope_query(work) + filters_.query() + link_.row_limit, true);
    }
    pull_.http.run("Fetching builds and tests", pull_.observer);
    return pulled();
  }

 private:
  std::string source_key() const {
    return fmt::format("cdash:{} {} {}", api_.base(), link_.project, pull_.source.project);
  }
  Fetch fetch_of(Day day) const {
    auto narrowing = link_.build_filters.query() + link_.build_options + " " + filters_.query() +
                     link_.row_limit;
    if (link_.only_build) narrowing += fmt::format(" build {}", link_.build.value_or(0));
    return {source_key(), day_text(day), std::string(trim(narrowing))};
  }

  PulledDays pulled() const {
    auto project = pull_.source.project;
    if (project.empty()) project = load_setting(pull_.cache, source_key()).value_or(link_.project);
    return {project, days_};
  }

  void plan(const DayChoice& choice) {
    const auto today = day_of(now());
    if (link_.parent || filters_.sets_dates() || link_.build_filters.sets_dates()) {
      if (!choice.is_open())
        pull_.report.note("The address sets its own dates, so those given with it were not used.");
      days_ = {today, Day{}};  // widened by what arrives
      if (!link_.parent && link_.build_filters.sets_dates()) return plan_days_of_builds();
      work_.emplace_back();
      return;
    }
    const auto last = link_.last_day.value_or(today);
    const int span = days_in_link(last);
    if (span < 1) throw Error("the address gives a first day that is after its last");
    days_ = choice.resolve(last, choice.is_open() ? span : default_cdash_days);
    if (choice.is_open() && span == 1)
      pull_.report.note("The address selects one day. Advice is better with more: add --days 14.");
    up_to_now_ = !link_.last_day && !choice.to && days_.last == today;
    for (auto day = days_.last; day >= days_.first; --day) {
      if (!is_settled(pull_.cache, fetch_of(day))) work_.push_back({{day}});
    }
  }

  int days_in_link(Day last) const {
    if (link_.first_day) return DayRange{*link_.first_day, last}.length();
    if (link_.last_day) return 1;
    return default_cdash_days;
  }

  void plan_days_of_builds() {
    const auto index = cdash::read_index(api_.get("index", index_query({}))->root(), api_.base());
    std::map<Day, cdash::Index, std::greater<>> by_day;
    for (const auto& build : index.builds) {
      by_day.try_emplace(build.submission.day, cdash::Index{index.project})
          .first->second.builds.push_back(build);
    }
    for (auto& [day, builds] : by_day) work_.push_back({{day, std::move(builds)}});
    has_indexes_ = true;
  }

  std::string scope_query(const DayWork& work) const {
    auto query = "project=" + percent_encode(link_.project);
    if (work.day) return query + "&date=" + day_text(*work.day);
    if (link_.parent) return query + fmt::format("&parentid={}", *link_.parent);
    return query;
  }
  std::string index_query(const DayWork& work) const {
    return scope_query(work) + link_.build_options + link_.build_filters.query();
  }

  /// Sends a request for a day. When its last one is answered, the day moves on.
  void ask(DayWork& work, HttpRequest request, std::function<void(HttpReply&)> read) {
    ++work.open_requests;
    request.on_reply = [this, &work, handle = std::move(read)](HttpReply& reply) {
      try {
        handle(reply);
      } catch (const Error& error) {
        if (work.failure.empty()) work.failure = error.what();
      }
      --work.open_requests;
      if (work.open_requests == 0) advance(work);
    };
    pull_.http.add(std::move(request));
  }

  void read_index(DayWork& work, const JsonDocument& document) {
    const auto root = document.root();
    if (!root["buildgroups"].is_array() && !root["projectname"] && !cdash::is_future(root))
      throw Error("the reply is not a CDash dashboard");
    work.index = cdash::read_index(root, api_.base());
    // "Latest" groups repeat builds of earlier days; a query with its own dates has no index.
    if (!work.day && !link_.parent) work.index->builds.clear();
    if (!work.day) return;
    // A day may be an hour longer or shorter than 24, so the server's word beats the arithmetic.
    std::erase_if(work.index->builds, [&](const cdash::IndexBuild& build) {
      return build.submission.day < *work.day && work.index->day_start &&
             build.submission.started < *work.index->day_start;
    });
    for (auto& build : work.index->builds) build.submission.day = *work.day;
    // A testing day that starts in the evening bears tomorrow's date.
    if (up_to_now_ && *work.day == days_.last && work.index->day_start &&
        *work.index->day_start + Days(1) <= now()) {
      up_to_now_ = false;
      days_.last += Days(1);
      work_.push_back({{days_.last}});
    }
  }

  void ask_index(DayWork& work) {
    ask(work, {.url = api_.url("index", index_query(work))},
        [this, &work](HttpReply& reply) { read_index(work, *api_.read(reply)); });
  }

  void ask_rows(DayWork& work, const std::string& query, bool whole_day) {
    const bool can_split =
        whole_day && work.day && filters_.can_narrow() && link_.row_limit.empty();
    HttpRequest request{
        .url = api_.url("queryTests", query), .may_be_too_large = can_split, .urgent = !whole_day};
    ask(work, std::move(request), [this, &work, can_split](HttpReply& reply) {
      if (can_split && (reply.status >= 500 || reply.status == 0)) {
        work.too_large = true;
        return;
      }
      const auto document = api_.read(reply);
      if (!document->root()["builds"].is_array())
        throw Error("the reply is not a list of CDash tests");
      std::ranges::move(cdash::read_test_rows(document->root(), api_.base()),
                        std::back_inserter(work.rows));
    });
  }

  bool is_large(std::int64_t large_day) {
    // The newest day may hardly have begun.
    if (work_.size() > 1 && work_.front().index &&
        work_.front().index->day_start.value_or(now()) > now() - Days(1)) {
      auto& second = *std::next(work_.begin());
      read_index(second, *api_.get("index", index_query(second)));
    }
    return std::ranges::any_of(work_, [&](const DayWork& work) {
      std::int64_t tests = 0;
      if (work.index) {
        for (const auto& build : work.index->builds) tests += build.test_count;
      }
      return tests > large_day;
    });
  }

  /// The rows that advice starts from. Whatever fails here is made up for by the full requests.
  void pull_urgent_rows() {
    CdashFilters urgent;
    urgent.match_any();
    urgent.add("status", compare_is, "failed");
    urgent.add("time", compare_greater, std::string(slow_seconds));
    std::list<DayWork> urgent_work;
    for (const auto& work : work_) {
      auto& copy = urgent_work.emplace_back(DayWork{{work.day, work.index}});
      if (!copy.index) ask_index(copy);
      ask_rows(copy, scope_query(work) + urgent.query(), true);
    }
    urgent_phase_ = true;
    pull_.http.run("Fetching failures and slow tests", pull_.observer);
    urgent_phase_ = false;
    auto work = work_.begin();
    for (auto& done : urgent_work) {
      work->index = std::move(done.index);
      ++work;
    }
  }

  void advance(DayWork& work) {
    if (work.failure.empty() && work.too_large) {
      if (urgent_phase_) return;
      split_by_build(work);
    }
    if (work.failure.empty() && work.open_requests == 0 && !work.parents_asked)
      ask_for_children(work);
    if (work.open_requests > 0) return;
    if (work.failure.empty()) {
      store(work);
    } else if (!urgent_phase_) {
      if (work.day) work.failure.insert(0, day_text(*work.day) + ": ");
      pull_.report.failures.push_back(work.failure);
    }
    work.rows = {};
  }

  void split_by_build(DayWork& work) {
    work.too_large = false;
    std::set<std::string> queries;
    for (const auto& build : work.index->builds) {
      auto filters = filters_;
      filters.add("site", compare_is, build.submission.site);
      filters.add("buildname", compare_is, build.submission.build);
      queries.insert(scope_query(work) + filters.query());
    }
    for (const auto& query : queries) ask_rows(work, query, false);
  }

  /// Rows carry the ids of child builds, which the day's index does not list. Only where their
  /// names fit several parents, or the parent may be filtered out, does it take a request to tell.
  void ask_for_children(DayWork& work) {
    work.parents_asked = true;
    const auto& builds = work.index->builds;
    for (const auto& parent : builds) {
      const auto namesakes = std::ranges::count_if(builds, [&](const auto& b) {
        return same_site_and_build(b.submission, parent.submission);
      });
      if (!parent.submission.has_parts || (namesakes == 1 && !link_.selects_builds())) continue;
      HttpRequest request{
          .url = api_.url("index", fmt::format("project={}&parentid={}",
                                               percent_encode(link_.project), parent.id)),
          .urgent = true};
      ask(work, std::move(request), [this, &work, id = parent.id](HttpReply& reply) {
        for (const auto& child : cdash::read_index(api_.read(reply)->root(), "").builds)
          work.parent_of[child.id] = id;
      });
    }
  }

  /// Which of a build's runs the rows hold.
  Extent extent_of_rows(const DayWork& work) const {
    if (urgent_phase_ || !link_.row_limit.empty()) return Extent::by_outcome;
    const bool selects_parts = link_.selects_subproject() ||
                               (work.day && link_.build_filters.extent() != Extent::complete);
    if (selects_parts) return std::min(filters_.extent(), Extent::some);
    return filters_.extent();
  }

  void store(DayWork& work) {
    // CDash may spell the project in another case than the address does.
    if (!work.index->project.empty() && work.index->project != link_.project)
      store_setting(pull_.cache, source_key(), work.index->project);
    const auto project = pulled().project;
    auto submissions = join_day(work, link_, extent_of_rows(work), !filters_.empty(), pull_.report);
    for (auto& submission : submissions) {
      submission.project = project;
      days_ = {std::min(days_.first, submission.day), std::max(days_.last, submission.day)};
      pull_.store(submission);
    }
    for (auto& missing : work.index->missing) missing.project = project;
    const auto current_time = now();
    const auto age = current_time - work.index->day_start.value_or(current_time);
    // A build is not missing before its day is over. And under `subproject=`, CDash lists as
    // missing the builds that lack that sub-project.
    if (work.day && age > Days(1) && !link_.selects_subproject())
      store_missing(pull_.cache, work.index->missing);
    if (work.day && !urgent_phase_ && !has_indexes_)
      record_fetch(pull_.cache, fetch_of(*work.day), age > day_is_final_after);
    pull_.observer.stored();
  }

  CdashApi& api_;
  Pull& pull_;
  const CdashLink& link_;
  CdashFilters filters_;
  DayRange days_{};
  std::list<DayWork> work_;
  bool up_to_now_ = false;     // the days were not given an end, so one more may have begun
  bool has_indexes_ = false;   // one query has brought the builds of all the days
  bool urgent_phase_ = false;  // only failures and slow tests are being fetched
};

}  // namespace

PulledDays pull_cdash_days(CdashApi& api, const CdashLink& link, const DayChoice& choice,
                           const DayPullHooks& hooks) {
  return DayPuller(api, link).pull(choice, hooks);
}

}  // namespace overrun
