#include "timing/limit_history.hpp"

#include "timing/parameters.hpp"

#include <cmath>

namespace overrun {
namespace {

namespace limits = parameters::limits;

/// A timeout or a statement in a log.
struct Sighting {
  double limit = 0;
  LimitSource source = LimitSource::test_timeouts;
  Day day{};
  const StoredRun* run = nullptr;  // null before the window

  bool is_timeout() const { return source == LimitSource::test_timeouts; }
  /// A kill may come late, but never early.
  bool agrees_with(double known) const {
    if (outlasts(known, limit)) return false;
    return !outlasts(limit, is_timeout() ? known * limits::raised_factor : known);
  }
};

/// Follows the evidence in the order of time. One odd sighting changes nothing until another
/// confirms it.
class LimitWalk {
 public:
  LimitWalk(LimitHistory& history, const LimitClues& clues) : history_(history), clues_(clues) {}

  void see(const OlderLimit& older) {
    const auto day = older.submission->day;
    if (older.is_timeout) {
      see({limit_behind_timeout(older.seconds), LimitSource::test_timeouts, day});
    } else {
      see({older.seconds, LimitSource::log, day});
    }
  }

  void see(const StoredRun& run) {
    if (run.stated_limit) see({*run.stated_limit, LimitSource::log, run.day(), &run});
    if (run.timed_out() && run.seconds > 0)
      see({limit_behind_timeout(*run.seconds), LimitSource::test_timeouts, run.day(), &run});
    if (run.status == Status::passed) see_pass(run, &run);
  }

  /// `in_window` is the run, or null if it lies before the window.
  void see_pass(const StoredRun& run, const StoredRun* in_window) {
    const double seconds = run.seconds.value_or(0);
    history_.longest_pass = std::max(history_.longest_pass, seconds);
    if (unconfirmed_ && outlasts(seconds, unconfirmed_->limit)) unconfirmed_.reset();
    auto& limit = history_.limit;
    if (!limit.seconds || !outlasts(seconds, *limit.seconds)) return;
    if (!limit.is_doubtful) {
      outlasted_ = limit.seconds;
      history_.raised_at = in_window;
    }
    limit = {};
    for (const auto* raise : clues_.raises) {
      if (raise->newest_run < run.submission->started && !outlasts(seconds, raise->new_limit))
        limit = {raise->new_limit, LimitSource::patch, false, run.day()};
    }
  }

 private:
  void see(const Sighting& sighting) {
    auto& limit = history_.limit;
    if (limit.seconds && sighting.agrees_with(*limit.seconds)) return see_again(sighting);
    const bool is_lower =
        outlasts(std::max(limit.seconds.value_or(0), history_.longest_pass), sighting.limit);
    const bool is_round = is_round_limit(sighting.limit);
    const bool is_repeated = unconfirmed_ && unconfirmed_->day != sighting.day &&
                             sighting.agrees_with(unconfirmed_->limit);
    if (is_lower && (is_repeated || is_backed(sighting))) {
      lower_to(sighting);
    } else if (is_lower) {
      hold_back(sighting);
      if (sighting.is_timeout() && sighting.run != nullptr)
        history_.cut_short.push_back(sighting.run);
    } else if (limit.seconds && !limit.is_doubtful && !is_round && !is_repeated) {
      hold_back(sighting);  // a loaded machine can be slow to kill
    } else {
      if (limit.seconds && !limit.is_doubtful) history_.raised_at = sighting.run;
      const bool is_firm = is_round || is_repeated || !sighting.is_timeout();
      limit = {sighting.limit, sighting.source, !is_firm, sighting.day};
      was_contradicted_ = false;
    }
  }

  void see_again(const Sighting& sighting) {
    auto& limit = history_.limit;
    if (limit.last_seen != sighting.day && !was_contradicted_) limit.is_doubtful = false;
    if (limit.source != LimitSource::log) limit.source = sighting.source;
    limit.last_seen = sighting.day;
    unconfirmed_.reset();
  }

  /// Whether a lower limit is credible at first sight.
  bool is_backed(const Sighting& sighting) const {
    if (outlasted_ && sighting.agrees_with(*outlasted_)) return true;
    if (!sighting.is_timeout()) return is_round_limit(sighting.limit);
    return clues_.shared_limits != nullptr && clues_.shared_limits->contains(sighting.limit);
  }

  void hold_back(const Sighting& sighting) {
    if (unconfirmed_ && sighting.agrees_with(unconfirmed_->limit)) return;
    unconfirmed_ = sighting;
    cut_short_before_ = history_.cut_short.size();
  }

  void lower_to(const Sighting& sighting) {
    if (unconfirmed_ && sighting.agrees_with(unconfirmed_->limit))
      history_.cut_short.resize(cut_short_before_);
    // A nightly deadline can cut a test at about the same time twice.
    was_contradicted_ = !is_round_limit(sighting.limit) && outlasted_ != sighting.limit;
    history_.limit = {sighting.limit, sighting.source, was_contradicted_, sighting.day};
    history_.longest_pass = 0;
    history_.raised_at = nullptr;
    unconfirmed_.reset();
  }

  LimitHistory& history_;
  const LimitClues& clues_;
  std::optional<Sighting> unconfirmed_;
  std::size_t cut_short_before_ = 0;  // how many there were before that
  std::optional<double> outlasted_;   // the last firm limit that a pass disproved
  bool was_contradicted_ = false;
};

/// Whether so many runs have followed the limit's last sighting that not all of them were read. A
/// pass among the others could have shown that it was raised.
bool has_unread_runs_since(const Series& series, Day day) {
  const auto& oldest = series.past.empty() ? series.runs.front() : series.past.front();
  return day < oldest.day() &&
         series.past.size() + series.runs.size() >= parameters::next_runs::record_runs;
}

}  // namespace

std::string_view name_of(LimitSource source) {
  switch (source) {
    case LimitSource::flag: return "flag";
    case LimitSource::policy: return "policy";
    case LimitSource::log: return "log";
    case LimitSource::patch: return "patch";
    case LimitSource::test_timeouts:
    case LimitSource::other_site:
    case LimitSource::other_build: return "test_timeouts";
    case LimitSource::build_timeouts: return "build_timeouts";
    case LimitSource::project_timeouts: return "project_timeouts";
    case LimitSource::ctest_default: return "ctest_default";
    case LimitSource::unknown: break;
  }
  return "unknown";
}

double limit_behind_timeout(double seconds) {
  const double slack =
      std::max(limits::late_kill_fraction * seconds,
               std::min(limits::most_late_kill_fraction * seconds, limits::late_kill_seconds));
  for (const double unit : limits::round_units) {
    const double round = std::floor(seconds * limits::early_kill_factor / unit) * unit;
    if (round > 0 && seconds - round <= slack) return round;
  }
  return seconds;
}

bool outlasts(double pass, double limit) {
  return pass > limit * limits::outlasting_factor + limits::outlasting_seconds;
}

bool is_round_limit(double seconds) {
  return std::ranges::any_of(limits::chosen_units, [&](const limits::ChosenUnit& chosen) {
    return seconds <= chosen.up_to && std::fmod(seconds, chosen.unit) == 0;
  });
}

LimitHistory::LimitHistory(const Series& series, const LimitClues& clues) {
  LimitWalk walk(*this, clues);
  auto older = clues.older.begin();
  for (const auto& run : series.past) {
    while (older != clues.older.end() && (*older)->submission->started <= run.submission->started)
      walk.see(**older++);
    if (run.status == Status::passed) walk.see_pass(run, nullptr);
  }
  while (older != clues.older.end()) walk.see(**older++);
  for (const auto& run : series.runs) walk.see(run);
  if (limit.last_seen && has_unread_runs_since(series, *limit.last_seen)) limit.is_doubtful = true;
  if (clues.raises.empty() || !limit.seconds) return;
  const auto& raise = *clues.raises.back();
  const bool has_run_since = series.runs.back().submission->started > raise.newest_run;
  if (has_run_since && limit.last_seen <= day_of(raise.newest_run) &&
      raise.new_limit > limit.seconds) {
    limit.patched_to = raise.new_limit;
    limit.is_doubtful = true;
  }
}

}  // namespace overrun
