#pragma once

#include "advice/advice.hpp"
#include "advice/lookups.hpp"
#include "base/progress.hpp"

#include <functional>

namespace overrun {

/// The risks and the advice of one project. It owns the history that they point into.
struct Survey {
  History history;
  std::vector<Risk> risks;  // of every test in every build
  /// By test, for all its builds; only for tests that needed a closer look.
  std::map<std::string, std::vector<Advice>> advice;

  Survey() = default;
  Survey(Survey&&) = default;
  Survey& operator=(Survey&&) = default;

  const Advice* find_advice(const std::string& test, const std::string& build) const;
  /// For the same test in all builds, with the parts that it is split into.
  std::vector<const Advice*> advice_for_all_parts(const Risk& risk) const;
};

using PastLoader = std::function<void(Series&)>;

/// The hooks may run on any thread, but one at a time.
struct SurveyOptions {
  std::optional<double> limit;
  std::string test_glob;
  std::string site_glob;
  bool with_advice = true;  // or just the risks, with their chances
  /// Whether a test needs a closer look although it is far from its limit.
  std::function<bool(const TestHistory&)> is_wanted = [](const TestHistory&) { return false; };
  /// Fills in `StoredRun::details`. If it is not set, only risks are judged.
  std::function<void(TestHistory&)> load_details;
  /// Fills in `Series::past`.
  PastLoader load_past = [](Series&) {};
  RunRecaller recall_runs = [](const Series&, const std::string&) { return OlderRuns(); };
  /// A run's page; empty if it has none.
  std::function<std::string(const StoredRun&)> link_of = [](const StoredRun&) { return ""; };
};

Survey survey(History history, const Policy& policy, const SurveyOptions& options,
              const Observer& observer = {});

}  // namespace overrun
