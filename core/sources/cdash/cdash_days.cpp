#include "sources/cdash/cdash_days.hpp"

#include "cache/records.hpp"
#include "cache/store.hpp"
#include "formats/cdash.hpp"

#include <algorithm>
#include <list>
#include <map>

namespace overrun {
namespace {

constexpr int default_days = 14;
constexpr std::string_view slow_seconds = "60";

/// One testing day on its way in; or, with no day, a query that sets its own dates.
struct DayWork {
  std::optional<Day> day;
  std::optional<cdash::Index> index;
  std::vector<cdash::BuildRows> rows;
  std::map<std::int64_t, std::int64_t> parent_of;  // child build to parent
  bool too_large = false;
  bool parents_asked = false;
  int open_requests = 0;
  std::string failure;
};

bool same_series(const SubmissionHeader& a, const SubmissionHeader& b) {
  return a.site == b.site && a.build == b.build;
}

bool could_be_parent(const cdash::IndexBuild& build, const SubmissionHeader& part) {
  return build.submission.has_parts && same_series(build.submission, part);
}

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
        filters_.empty() && !selects_builds() && link_.row_limit.empty() && work_.front().day;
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
    const auto narrowing =
        link_.build_filters.query() + link_.build_options + " " + filters_.query() +
        link_.row_limit +
        (link_.only_build ? fmt::format(" build {}", link_.build.value_or(0)) : "");
    return {source_key(), day_text(day), std::string(trim(narrowing))};
  }
  bool selects_builds() const {
    return !link_.build_filters.empty() || !link_.build_options.empty() || link_.parent;
  }

  bool selects_a_part() const { return contains(link_.build_options, "subproject"); }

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
    const int span = link_.first_day  ? DayRange{*link_.first_day, last}.length()
                     : link_.last_day ? 1
                                      : default_days;
    if (span < 1) throw Error("the address gives a first day that is after its last");
    days_ = choice.resolve(last, choice.is_open() ? span : default_days);
    if (choice.is_open() && span == 1)
      pull_.report.note("The address selects one day. Advice is better with more: add --days 14.");
    up_to_now_ = !link_.last_day && !choice.to && days_.last == today;
    for (auto day = days_.last; day >= days_.first; --day) {
      if (!is_settled(pull_.cache, fetch_of(day))) work_.push_back({day});
    }
  }

  void plan_days_of_builds() {
    const auto index = cdash::read_index(api_.get("index", index_query({}))->root(), api_.base());
    std::map<Day, cdash::Index, std::greater<>> by_day;
    for (const auto& build : index.builds) {
      by_day.try_emplace(build.submission.day, cdash::Index{index.project})
          .first->second.builds.push_back(build);
    }
    for (auto& [day, builds] : by_day) work_.push_back({day, std::move(builds)});
    has_indexes_ = true;
  }

  std::string scope_query(const DayWork& work) const {
    return "project=" + percent_encode(link_.project) +
           (work.day       ? "&date=" + day_text(*work.day)
            : link_.parent ? fmt::format("&parentid={}", *link_.parent)
                           : "");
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
      if (--work.open_requests == 0) advance(work);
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
      work_.push_back({++days_.last});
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
    std::list<DayWork> first;
    for (const auto& work : work_) {
      auto& copy = first.emplace_back(DayWork{work.day, work.index});
      if (!copy.index) ask_index(copy);
      ask_rows(copy, scope_query(work) + urgent.query(), true);
    }
    urgent_phase_ = true;
    pull_.http.run("Fetching failures and slow tests", pull_.observer);
    urgent_phase_ = false;
    auto work = work_.begin();
    for (auto& done : first) (work++)->index = std::move(done.index);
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
      pull_.report.failures.push_back((work.day ? day_text(*work.day) + ": " : "") + work.failure);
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
      const auto namesakes = std::ranges::count_if(
          builds, [&](const auto& b) { return same_series(b.submission, parent.submission); });
      if (!parent.submission.has_parts || (namesakes == 1 && !selects_builds())) continue;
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

  /// The index's entry for some rows, if it has one.
  const cdash::IndexBuild* owner_of(const cdash::BuildRows& rows, const DayWork& work) const {
    const auto parent = work.parent_of.find(rows.id);
    const auto& builds = work.index->builds;
    auto owner = std::ranges::find(
        builds, parent != work.parent_of.end() ? parent->second : rows.id, &cdash::IndexBuild::id);
    if (owner == builds.end() && !selects_builds()) {
      owner = std::ranges::find_if(builds, [&](const auto& b) {
        // A parent starts with its first part. A part that is older belongs to the day before.
        return could_be_parent(b, rows.submission) &&
               b.submission.started <= rows.submission.started + std::chrono::hours(1);
      });
    }
    return owner == builds.end() ? nullptr : &*owner;
  }

  std::vector<Submission> join_rows(DayWork& work) const {
    const bool is_part =
        selects_a_part() || (work.day && link_.build_filters.extent() != Extent::complete);
    const auto extent =
        urgent_phase_ || !link_.row_limit.empty()
            ? Extent::by_outcome
            : std::min(filters_.extent(), is_part ? Extent::some : Extent::complete);
    std::map<std::int64_t, Submission> joined;
    // A query's filters may leave out whole builds, so with them an entry without rows says
    // nothing.
    for (const auto& build : work.index->builds) {
      const bool wanted =
          !link_.only_build ||
          *link_.only_build == std::pair(build.submission.site, build.submission.build);
      if (wanted && (filters_.empty() || link_.only_build) && !link_.parent) {
        (joined[build.id] = build.submission).extent =
            build.test_count == 0 ? Extent::none : extent;
      }
    }
    for (auto& rows : work.rows) {
      const auto* owner = link_.parent ? nullptr : owner_of(rows, work);
      if (owner == nullptr && selects_builds() && !link_.parent) continue;
      auto runs = std::move(rows.submission.runs);
      rows.submission.runs.clear();
      if (work.day) rows.submission.day = *work.day;
      const auto id = link_.parent ? *link_.parent : owner != nullptr ? owner->id : rows.id;
      auto& submission =
          joined.try_emplace(id, owner != nullptr ? owner->submission : rows.submission)
              .first->second;
      if (link_.parent) submission.started = std::min(submission.started, rows.submission.started);
      const bool is_stray_part =
          owner == nullptr && std::ranges::any_of(work.index->builds, [&](const auto& b) {
            return could_be_parent(b, submission);
          });
      submission.extent = is_stray_part && !link_.parent ? std::min(extent, Extent::some) : extent;
      submission.run_link = rows.submission.run_link;
      std::ranges::move(runs, std::back_inserter(submission.runs));
    }
    // The server selects a build by name, which a day can have twice. A child's id is not listed.
    const bool by_id = link_.only_build && link_.build && joined.contains(*link_.build);
    std::vector<Submission> submissions;
    for (auto& [id, submission] : joined) {
      if (by_id ? id != link_.build
                : link_.only_build &&
                      *link_.only_build != std::pair(submission.site, submission.build))
        continue;
      // Or it would prove that all its tests are gone.
      if (submission.runs.empty() && submission.extent == Extent::complete) {
        submission.extent = Extent::none;
        pull_.report.note(
            fmt::format("CDash counts tests for {}, but sent none.", submission.build));
      }
      submissions.push_back(std::move(submission));
    }
    return submissions;
  }

  void store(DayWork& work) {
    // CDash may spell the project in another case than the address does.
    if (!work.index->project.empty() && work.index->project != link_.project)
      store_setting(pull_.cache, source_key(), work.index->project);
    const auto project = pulled().project;
    for (auto& submission : join_rows(work)) {
      submission.project = project;
      days_ = {std::min(days_.first, submission.day), std::max(days_.last, submission.day)};
      pull_.store(submission);
    }
    for (auto& missing : work.index->missing) missing.project = project;
    // A build is not missing before its day is over.
    const auto age = work.index->day_start ? now() - *work.index->day_start : Seconds(0);
    // Under `subproject=` it lists the builds that lack that sub-project.
    if (work.day && age > Days(1) && !selects_a_part())
      store_missing(pull_.cache, work.index->missing);
    // Builds that began late in a day report their parts for some hours after it.
    if (work.day && !urgent_phase_ && !has_indexes_)
      record_fetch(pull_.cache, fetch_of(*work.day), age > std::chrono::hours(36));
    pull_.observer.stored();
  }

  CdashApi& api_;
  Pull& pull_;
  const CdashLink& link_;
  CdashFilters filters_;
  DayRange days_{};
  std::list<DayWork> work_;
  bool up_to_now_ = false;
  bool has_indexes_ = false;
  bool urgent_phase_ = false;
};

}  // namespace

PulledDays pull_cdash_days(CdashApi& api, const CdashLink& link, const DayChoice& choice,
                           const DayPullHooks& hooks) {
  return DayPuller(api, link).pull(choice, hooks);
}

}  // namespace overrun
