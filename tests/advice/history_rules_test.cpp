#include "report/advice_text.hpp"
#include "report/records.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

#include <random>

namespace overrun::test {
namespace {

using namespace testing;

enum class Event {
  none,
  fix,
  new_cases,
  hang,
  slow_nodes,
  quick_pass,
  deadline,
  raised_limit,
  gap
};
constexpr int event_count = static_cast<int>(Event::gap) + 1;

/// Two weeks of a test of random cases in two builds, with one event in `gnu-debug`.
class DrawnHistory : public Story {
 public:
  static constexpr int length = 14;

  explicit DrawnHistory(int seed)
      : random_(static_cast<unsigned>(seed)), event_(static_cast<Event>(seed % event_count)) {
    std::vector<std::pair<std::string, double>> weights;
    double sum = 0;
    for (char name = 'a'; name < 'g'; ++name)
      sum += weights.emplace_back(std::string(2, name), std::exp(between(0, 3))).second;
    cases_ = twins(weights, between(400, 900) / 2 / sum);
    event_night_ = static_cast<int>(between(4, length));
    go_on(length);
  }

  /// The event's lasting effects go on too.
  void go_on(int nights, const std::string& filter = "") {
    for (const int end = next_night_ + nights; next_night_ < end; ++next_night_) {
      Tonight tonight{.cases = cases_, .filter = filter};
      apply_event(tonight);
      add("intel-debug", next_night_, {.cases = tonight.cases, .site = "quick", .machine = 0.3});
      for (auto& planned : tonight.cases) planned.seconds *= between(0.95, 1.05);
      if (event_ == Event::hang && next_night_ >= event_night_) tonight.cases[3].seconds = 1e5;
      if (event_ != Event::gap || std::abs(next_night_ - event_night_ + 2) > 1)
        add("gnu-debug", next_night_, tonight);
    }
  }

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / std::mt19937::max();
  }

 private:
  void apply_event(Tonight& tonight) {
    const bool is_now = next_night_ == event_night_;
    const bool has_come = next_night_ >= event_night_;
    if (event_ == Event::fix && has_come)
      std::ranges::max_element(tonight.cases, {}, &PlannedCase::seconds)->seconds = 1;
    if (event_ == Event::new_cases && has_come) {
      for (const auto& added : twins({{"fresh", 70}})) tonight.cases.push_back(added);
    }
    if (event_ == Event::slow_nodes && between(0, 1) < 0.3) tonight.machine = 1.5;
    if (event_ == Event::quick_pass && is_now) {
      for (auto& planned : tonight.cases) planned.seconds = 0.1;
    }
    if (event_ == Event::deadline && is_now) tonight.limit = 37;
    if (event_ == Event::raised_limit && has_come) tonight.limit = 1200;
  }

  std::mt19937 random_;
  Event event_;
  Cases cases_;
  int event_night_ = 0;
  int next_night_ = 0;
};

/// Everything that a script can see of it, but for the words.
std::string facts_of(const Advice& advice) {
  auto record = advice_record(advice);
  std::erase_if(record, [](const auto& field) { return field.first == "reason"; });
  std::ostringstream text;
  RowWriter(text, Format::json, {}).add(record);
  return text.str();
}

/// Calls `check` for each drawn history in which `t` gets advice. The histories with an edit and
/// those without must both be many, or the rule has hardly been tried.
template <typename Check>
void for_drawn_histories(Check check) {
  const char* wanted = std::getenv("OVERRUN_HISTORIES");
  const auto count = parse_integer(wanted != nullptr ? wanted : "").value_or(3 * event_count);
  int edits = 0;
  int others = 0;
  for (int seed = 0; seed < count; ++seed) {
    DrawnHistory history(seed);
    const auto* advice = history.ask().advice_for("Demo", "t", "gnu-debug");
    if (advice == nullptr) continue;
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, reason_text(*advice)));
    ++(advice->change.is_edit() ? edits : others);
    check(history, *advice);
  }
  EXPECT_GE(std::min(edits, others), count / 6);
}

TEST(AnyHistory, FollowingTheAdviceAndAskingAgainNeverReversesIt) {
  for_drawn_histories([](DrawnHistory& history, const Advice& advice) {
    const auto* offer = advice.offer(Action::disable);
    if (offer == nullptr || advice.risk.limit.is_doubtful) return;
    const auto filter = "-" + join(offer->change.cases().disable, ":");
    for (const int nights : {1, 3, 16}) {
      history.go_on(nights, filter);
      EXPECT_THAT(history.advice().change.cases().enable, IsEmpty());
    }
  });
}

TEST(AnyHistory, AnIrrelevantSubmissionChangesNothing) {
  for_drawn_histories([](DrawnHistory& history, const Advice& advice) {
    const auto add_aside = [&](const std::string& site, double seconds) -> Submission& {
      const auto night = static_cast<int>(history.between(0, DrawnHistory::length));
      auto& submission =
          history.add("gnu-debug", night, {.cases = cases_taking(seconds), .site = site});
      submission.started += Seconds(static_cast<int>(history.between(3600, 36000)));
      return submission;
    };
    add_aside("node", 100).group = "Experimental";
    add_aside("laptop", 2000).group = "Experimental";
    add_aside("node", 100).runs.resize(2);
    add_aside("node", 2000).pull_request = "17";
    history.add("gnu-debug", 50'000, {cases_taking(100)});
    EXPECT_EQ(facts_of(history.advice()), facts_of(advice));
  });
}

TEST(AnyHistory, TheChanceIsNeverFarBelowTheRecentRate) {
  for_drawn_histories([](DrawnHistory&, const Advice& advice) {
    const auto& site = advice.risk.worst();
    const auto last = RunSpan(site.current).last(std::min<std::size_t>(site.current.size(), 5));
    const auto timeouts = static_cast<double>(std::ranges::count_if(last, &StoredRun::timed_out));
    EXPECT_GE(advice.risk.timeout_chance, 0.4 * site.timeouts / site.runs);
    EXPECT_GE(advice.risk.timeout_chance, 0.2 * timeouts / static_cast<double>(last.size()));
    EXPECT_THAT(advice.risk.timeout_chance, Optional(AllOf(Gt(0), Lt(1))));
  });
}

TEST(AnyHistory, AnEditThatIsNotCalledUnverifiedCuresTheTest) {
  for_drawn_histories([](DrawnHistory& history, const Advice& advice) {
    if (const auto* raise = advice.offer(Action::raise_limit)) {
      EXPECT_LE(raise->change.as<RaiseLimit>()->new_limit, 5 * *advice.risk.limit.seconds);
    }
    const auto& disable = advice.change.cases().disable;
    if (disable.empty() || advice.is_unverified()) return;
    history.go_on(5, "-" + join(disable, ":"));
    // Slow nodes may come more often than they did.
    const auto is_unexplained = [](const StoredRun* run) {
      return run->timed_out() && run->machine < 1.2;
    };
    EXPECT_LE(std::ranges::count_if(history.risk().worst().current, is_unexplained), 1);
  });
}

}  // namespace
}  // namespace overrun::test
