#pragma once

#include "advice/cause.hpp"
#include "advice/change.hpp"
#include "advice/missing_times.hpp"
#include "advice/shrink.hpp"
#include "advice/type_costs.hpp"
#include "frameworks/framework.hpp"

#include <functional>

namespace overrun {

/// What a build does with a case, as far as its outputs tell. Later values are better cover.
enum class Cover {
  none,
  runs,      // it starts or would start, but only in runs that time out
  inferred,  // a passing run with truncated output did not exclude it
  passes,
};

/// How a test is run, going by its newest output.
struct Invocation {
  const TestFramework* framework = nullptr;  // null if no output shows one
  std::string filter;
  std::string command;    // empty if no output shows it
  std::string only_case;  // set where the test is one case, as gtest_discover_tests makes
  /// The framework filters first and deals then, so a filter on one shard would move its other
  /// cases to shards that do not expect them.
  std::optional<Shard> shard;

  std::unique_ptr<CaseFilter> read_filter() const;
};

/// What disabling some cases costs.
struct CaseLosses {
  Names families;               // with no case left in this build
  std::vector<CaseType> types;  // likewise
  Names passing_nowhere;        // cases that no other build is known to pass
  Names cover_inferred;         // cases that another build passes, going by truncated output
  /// The time with just the less preferred twins off, where that is too long and more had to go.
  std::optional<Forecast> with_twins_only;
};

/// Why a remedy may be advised.
enum class Merit {
  none,     // it would work, and is only listed
  stopgap,  // likewise, until a regression is fixed
  twins,    // few cases, each with a twin that stays, and each passing in another build
  split,
  few_cases,
  many_cases,             // more than the policy advises; only if nothing else can be written
  forced,                 // by the policy, although the test does not need it
  twin_test_passes,       // the test is one case, and can go
  only_passes_elsewhere,  // so the test can go from this build
  raise_limit,
  erratic,
  shows_case_times,  // nothing else can be advised without them
  put_back,
  forced_but_too_slow,  // the policy's forced cases, which are not enough
};

/// A remedy that is on offer.
struct Offer {
  Change change;
  Merit merit = Merit::none;
  CaseLosses losses;
  /// Why the checkout or the style cannot express it, if that was tried and failed.
  std::optional<std::string> obstacle;
  std::shared_ptr<const OptionEffect> option_effect;  // on the whole build, for `DisableType`
};

/// Why slow cases are not answered by disabling a few twins.
enum class NoCaseSet {
  single_case,
  shard,
  policy_keeps_all,
  no_case_times,
  too_many_for_framework,
  none_fits,
  costs_more,  // a set would do, but it is no few twins with cover
};

/// How likely a timeout is. Without a forecast, it is possible.
enum class Outlook { unlikely, possible, likely };

/// Why advice is unverified.
enum class Doubt {
  forecast,     // part of it rests on lower bounds alone
  picked_rows,  // all runs were picked by status or time
  limit,
  after_gap,     // the last nights may be misdated
  rounds,        // the cases are repeated, and no run shows how often
  hang,          // the passes do not explain its timeouts, and these do not show where they stood
  short_nights,  // the last nights lacked it among many others
  other_filter,  // its last runs were set aside for their filter
  one_pull_request,
  sections,  // no output proves which of its entries are cases
  cover,     // the change drops cases that are not known to pass elsewhere
};

std::string_view explanation_of(Doubt doubt);

/// Who picked an advice's change.
enum class PickedBy { overrun, user };

/// The advice for one test in one build. It points into the History that it was made from.
struct Advice {
  Risk risk;
  Cause cause = Cause::unknown;
  Sign sign;
  Invocation invocation;
  std::shared_ptr<const CaseCatalog> catalog = std::make_shared<CaseCatalog>();
  std::optional<MissingTimes> missing_times;
  std::optional<ForecastModel> model;
  std::optional<Forecast> unchanged;  // if nothing is done
  /// How many of its cases have their time from `measure`, and what `unchanged` would be without.
  std::size_t cases_from_folder = 0;
  std::optional<Forecast> before_measuring;
  /// Cases that finished neither on the dashboard nor under `measure`, and how they ended there.
  std::map<std::string, LocalStatus> cut_in_folder;
  TimeoutRate timeout_rate;
  double ceiling = 0;  // seconds under which a forecast's upper end must fall

  Change change;
  PickedBy picked_by = PickedBy::overrun;
  std::vector<Offer> offers;  // with the advised one, if that is an edit

  bool has_room = false;       // it came near the limit, but the next run should not
  bool may_be_a_hang = false;  // there is little but timeouts, and no case times
  std::optional<NoCaseSet> no_case_set;
  std::optional<std::string> twin_test;  // where the test is one case: a twin that passes in time
  std::optional<Shrink> shrink;
  std::string mode;  // the build's; empty if it is not known
  bool keeps_all_cases = false;
  Names forced_cases;
  Names protected_cases;

  std::set<Doubt> doubts_of_evidence;
  bool is_sharded_elsewhere = false;  // another build runs the test as a shard
  bool search_capped = false;
  bool truncated = false;
  RunList cited;  // the runs behind it, newest first
  Names links;    // to those
  /// Tests of this build that time out on just the same nights: some by name, and how many.
  Names times_out_with;
  std::size_t times_out_with_count = 0;

  std::map<std::string, Cover> cover;  // by case
  /// For each case that passes anywhere, the builds in which it does. It has the names of this
  /// build.
  std::shared_ptr<const std::map<std::string, Names>> passes_in;

  CaseName parts_of(const std::string& name) const { return catalog->parts(risk.build, name); }
  /// What this build does with a case of another one.
  Cover cover_of(const std::string& name, const std::string& in_build) const;
  /// Whether `advise` shows it.
  bool is_listed() const { return risk.level() != Level::ok || change.is_edit(); }
  /// Those of the evidence, and those of `change`.
  std::set<Doubt> doubts() const;
  bool is_unverified() const { return !doubts().empty(); }
  /// Set if the worst site has stopped reporting although others go on: its last day.
  std::optional<Day> site_quiet_since() const;
  /// The higher of what the forecast says and of how often the last runs would have timed out, had
  /// the change been made.
  std::optional<double> timeout_chance_after(const Change& made) const;
  Outlook outlook_after(const Change& made) const;

  /// The offer behind `change`, or null.
  const Offer* taken_offer() const;
  /// All other offers without an obstacle.
  std::vector<const Offer*> alternatives() const;
  /// The offer of one kind, with or without an obstacle, or null. Of two sets of cases it is the
  /// best, however many it takes.
  const Offer* offer(Action action) const;
  /// The offer that switches this option off, or null.
  const Offer* offer_of_option(const std::string& option) const;
  /// The offers that may be advised, the cheapest first.
  std::vector<Offer*> ranked_offers();

  Change change_to(Remedy remedy, std::optional<Forecast> forecast) const;
  /// The change that drops and restores just these cases, with its forecast.
  Change change_with(Names disable, Names enable) const;
  /// A change that the user chose on earlier results, with today's forecast and protections.
  Change renew(const Change& chosen) const;
  /// This advice with the user's choice in place of the advised change.
  Advice with_choice(const Change& chosen) const;
};

}  // namespace overrun
