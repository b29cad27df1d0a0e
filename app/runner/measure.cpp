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

  bool is_live() const { return fault.empty() && variant->obstacle.empty(); }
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
  time_once(*entry.variant, bench);
  entry.fault = entry.variant->check();
}

void sample(Entry& entry, const Bench& bench) {
  const double seconds = time_once(*entry.variant, bench);
  const auto clock = bench.clock();
  if (entry.rule.samples() == 0 || clock.megahertz < entry.least_megahertz)
    entry.least_megahertz = clock.megahertz;
  if (!clock.throttling.empty()) entry.throttling.insert(clock.throttling);
  entry.rule.add(seconds);
  Record("sample").add("id", entry.id).add("seconds", seconds);
}

void report(const Entry& entry) {
  Record result("result");
  result.add("id", entry.id).add("verified", entry.is_live() ? 1 : 0).add("fault", entry.fault);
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
  for (auto& entry : entries) warm_up_and_check(entry, bench);
  const auto start = Time::now();
  for (std::size_t round = 0; round < most_samples; ++round) {
    // Each round starts with another variant, so that none always follows the same one.
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (auto& entry = entries[(round + i) % entries.size()]; entry.is_live())
        sample(entry, bench);
    }
    const bool quiet = std::all_of(entries.begin(), entries.end(), [](const Entry& entry) {
      return !entry.is_live() || entry.rule.is_quiet();
    });
    if ((quiet && since(start) > least_seconds) || since(start) > bench.budget_seconds) break;
  }
  for (auto& entry : entries) {
    warm_up_and_check(entry, bench);  // variants may share their output
    report(entry);
  }
}

}  // namespace overrun::runner
