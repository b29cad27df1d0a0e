#include "measure.hpp"
#include <chrono>
#include <set>
#include "record.hpp"
#include "stopping_rule.hpp"

namespace overrun::runner {
namespace {

using Time = std::chrono::steady_clock;

constexpr std::size_t most_samples = 2000;
constexpr double least_seconds = 0.25;  // a GPU's clock takes a while to settle
/// However long the set-up took, so much of the budget is left for samples.
constexpr double least_sampling_share = 0.2;

double since(Time::time_point start) {
  return std::chrono::duration<double>(Time::now() - start).count();
}

struct Entry {
  const Variant* variant = nullptr;
  double id = 0;
  StoppingRule rule;
  std::string fault;
  double least_megahertz = 0;
  std::set<std::string> throttling;

  double last_seconds = 0;   // of its last run
  double check_seconds = 0;  // of a run with its check
  std::string left_out;      // why it never had its turn

  bool is_live() const { return fault.empty() && left_out.empty() && variant->obstacle.empty(); }
};

double time_once(const Variant& variant, const Bench& bench) {
  variant.reset();
  if (bench.flush_cache) bench.flush_cache();
  bench.fence();
  const auto start = Time::now();
  variant.run();
  bench.fence();
  return since(start);
}

void warm_up_and_check(Entry& entry, const Bench& bench) {
  if (!entry.is_live()) return;
  Record("running").add("id", entry.id);
  const auto start = Time::now();
  entry.last_seconds = time_once(*entry.variant, bench);
  entry.fault = entry.variant->check();
  entry.check_seconds = since(start);
}

void add_sample(Entry& entry, double seconds, const Bench& bench) {
  entry.last_seconds = seconds;
  const auto clock = bench.clock();
  if (entry.rule.samples() == 0 || clock.megahertz < entry.least_megahertz)
    entry.least_megahertz = clock.megahertz;
  if (!clock.throttling.empty()) entry.throttling.insert(clock.throttling);
  entry.rule.add(seconds);
  Record("sample").add("id", entry.id).add("seconds", seconds);
}

void report(const Entry& entry) {
  Record result("result");
  result.add("id", entry.id)
      .add("verified", entry.is_live() ? 1 : 0)
      .add("fault", entry.fault)
      .add("left_out", entry.left_out);
  if (!entry.is_live()) return;
  const auto estimate = entry.rule.estimate();
  std::string throttling;
  for (const auto& reason : entry.throttling)
    throttling += (throttling.empty() ? "" : ", ") + reason;
  result.add("seconds", estimate.median)
      .add("low", estimate.low)
      .add("high", estimate.high)
      .add("quiet", entry.rule.is_quiet() ? 1 : 0)
      .add("megahertz", entry.least_megahertz)
      .add("throttling", throttling);
}

/// The time that the variants may take, from when they are set up.
class Budget {
 public:
  explicit Budget(const Bench& bench)
      : for_cheap_samples_(least_sampling_share * bench.budget_seconds),
        allowed_(std::max(bench.budget_seconds - bench.spent_seconds, for_cheap_samples_)),
        patience_(std::max(allowed_, bench.least_patience_seconds)) {}

  bool allows_first_run() const { return since(start_) <= patience_; }

  /// It keeps time for the closing checks. Those run on the host and may take far longer than a
  /// kernel, so quick samples have a share of their own.
  bool allows_sample(const Entry& entry, double closing_checks) const {
    if (sampled_ + entry.last_seconds <= for_cheap_samples_) return true;
    const double end = since(start_) + entry.last_seconds + closing_checks;
    return end <= (entry.rule.samples() == 0 ? patience_ : allowed_);
  }
  void note_sample(double seconds) { sampled_ += seconds; }

 private:
  Time::time_point start_ = Time::now();
  double for_cheap_samples_;
  double allowed_;
  double patience_;
  double sampled_ = 0;
};

/// Returns whether the budget allowed all of it.
bool sample_round(std::vector<Entry>& entries, std::size_t round, const Bench& bench,
                  Budget& budget) {
  double closing_checks = 0;
  for (const auto& entry : entries) closing_checks += entry.is_live() ? entry.check_seconds : 0;
  // Each round starts with another variant, so that none always follows the same one.
  for (std::size_t i = 0; i < entries.size(); ++i) {
    auto& entry = entries[(round + i) % entries.size()];
    if (!entry.is_live()) continue;
    if (!budget.allows_sample(entry, closing_checks)) return false;
    const auto start = Time::now();
    add_sample(entry, time_once(*entry.variant, bench), bench);
    budget.note_sample(since(start));
  }
  return true;
}

}  // namespace

void measure(const Variants& variants, const Bench& bench) {
  std::vector<Entry> entries;
  for (const auto& variant : variants) {
    entries.push_back({&variant, static_cast<double>(entries.size())});
    Record("variant")
        .add("name", variant.name)
        .add("offset", variant.offset)
        .add("bytes", variant.bytes)
        .add("baseline", variant.is_baseline ? 1 : 0)
        .add("obstacle", variant.obstacle);
  }
  Budget budget(bench);
  for (auto& entry : entries) {
    if (entry.is_live() && !budget.allows_first_run())
      entry.left_out = "the budget was spent before its turn";
    warm_up_and_check(entry, bench);
  }
  const auto sampling_start = Time::now();
  for (std::size_t round = 0; round < most_samples; ++round) {
    if (!sample_round(entries, round, bench, budget)) break;
    const bool quiet = std::all_of(entries.begin(), entries.end(), [](const Entry& entry) {
      return !entry.is_live() || entry.rule.is_quiet();
    });
    if (quiet && since(sampling_start) > least_seconds) break;
  }
  for (auto& entry : entries) {
    if (entry.rule.samples() > 0) {
      warm_up_and_check(entry, bench);  // variants may share their output
    } else if (entry.is_live()) {
      add_sample(entry, entry.last_seconds, bench);
    }
    report(entry);
  }
}

}  // namespace overrun::runner
