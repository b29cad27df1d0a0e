#include "patch/style.hpp"

#include "base/pattern.hpp"
#include "patch/text_edit.hpp"
#include "timing/forecast/forecast.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::string_view teuchos_flag = "--not-unit-test=";

/// Whether the checkout's own TriBITS, if it has one, reads a variable.
bool tribits_reads(const Checkout& checkout, std::string_view suffix) {
  const auto files = checkout.find("cmake/tribits/core", "TribitsAdd*Test*.cmake");
  return files.empty() || std::ranges::any_of(files, [&](const auto& file) {
           return contains(checkout.read(file).value_or(""), suffix);
         });
}

std::string teuchos_argument(const Change& change) {
  if (change.disable.size() != 1) throw Inexpressible("Teuchos can exclude only one case");
  return std::string(teuchos_flag) + gtest_pattern(change.disable.front());
}

}  // namespace

std::string summary_of(const PatchItem& item) {
  const auto& change = item.change;
  const auto& risk = item.advice->risk;
  const auto& site = risk.worst();
  const auto limit = seconds_text(risk.limit.seconds.value_or(0));
  auto text = site.timeouts > 0
                  ? fmt::format("{} hit the {} limit in {} of {}", change.test, limit,
                                site.timeouts, counted(static_cast<std::size_t>(site.runs), "run"))
                  : fmt::format("{} took up to {} of its {} limit", change.test,
                                seconds_text(site.worst_seconds.value_or(0)), limit);
  text += fmt::format(" on {}, up to {}. ", site.series->place(),
                      day_text(site.series->runs.back().day()));
  Names steps;
  if (!change.disable.empty())
    steps.push_back("without " + counted(change.disable.size(), "slow case"));
  if (!change.enable.empty())
    steps.push_back("with " + counted(change.enable.size(), "case") + " put back");
  if (change.action == Action::split)
    steps.push_back(fmt::format("in each of {} shards", change.shards));
  if (change.action == Action::run_serial) steps.emplace_back("when it runs alone");
  if (change.action == Action::disable_test || !change.forecast) return std::string(trim(text));
  return text + fmt::format("Expect {}{}.", forecast_text(*change.forecast),
                            steps.empty() ? "" : " " + join(steps, " and "));
}

std::string comment_for(const PatchItem& item) {
  return wrapped(summary_of(item), "# ");
}

GtestFilter changed_filter(GtestFilter filter, const Change& change) {
  for (const auto& name : change.enable) filter.put_back(name);
  for (const auto& name : change.disable) filter.exclude(name);
  return filter;
}

GtestFilter filter_in_force(const PatchItem& item) {
  static const Pattern syntax(R"([\x00-\x1f"'\\;$@#\[\]`])");
  if (syntax.find(item.advice->filter))
    throw Inexpressible("its present filter holds characters that are not safe to copy");
  return GtestFilter(item.advice->filter);
}

std::string filter_line(const PatchItem& item) {
  const auto& change = item.change;
  std::string how;
  if (change.action == Action::split) {
    how = fmt::format("GTEST_TOTAL_SHARDS={} GTEST_SHARD_INDEX=0..{}", change.shards,
                      change.shards - 1);
  } else if (!change.edits_cases()) {
    throw Inexpressible("a filter cannot express it");
  } else if (item.advice->framework == Framework::teuchos) {
    how = teuchos_argument(change);
  } else {
    how = std::string(gtest_filter_flag) +
          changed_filter(GtestFilter(item.advice->filter), change).text();
  }
  return fmt::format("{}\t{}\t{}\n", one_line(change.build), one_line(change.test), one_line(how));
}

TribitsSetting tribits_setting(const PatchItem& item, const StyleContext& context) {
  static const Pattern plain_name(R"(^[\w.+/-]+$)");
  static const Pattern mpi_suffix(R"(_MPI_\d+$)");
  const auto& change = item.change;
  if (!plain_name.find(change.test))
    throw Inexpressible("its name cannot be part of a TriBITS variable");
  if (change.action == Action::disable_test) return {change.test + "_DISABLE"};
  if (change.action == Action::split)
    throw Inexpressible(
        "TriBITS has no variable that splits a test; add the shards where the test is defined");
  if (change.action == Action::raise_limit)
    throw Inexpressible(
        "TriBITS has no variable for one test's limit; set TIMEOUT where the test is defined");
  const std::string suffix =
      change.action == Action::run_serial ? "_SET_RUN_SERIAL" : "_EXTRA_ARGS";
  if (!tribits_reads(context.checkout, suffix))
    throw Inexpressible("the checkout's TriBITS does not read <test>{} yet", suffix);
  if (change.action == Action::run_serial) return {change.test + suffix};
  if (context.builds.at(change.build).has_mpi_names && !mpi_suffix.find(change.test)) {
    throw Inexpressible(
        "without _MPI_<n> in an MPI build it is an advanced test, which ignores _EXTRA_ARGS");
  }
  return {change.test + suffix, true};
}

std::string changed_arguments(const std::string& arguments, const PatchItem& item) {
  auto list = split(arguments, ";");
  const bool teuchos = item.advice->framework == Framework::teuchos;
  const auto flag = teuchos ? teuchos_flag : gtest_filter_flag;
  // Of two flags the last wins.
  const auto present = std::find_if(list.rbegin(), list.rend(), [&](const std::string& argument) {
    return argument.starts_with(flag);
  });
  if (teuchos) {
    const auto argument = teuchos_argument(item.change);
    if (present != list.rend() && *present != argument)
      throw Inexpressible("Teuchos can exclude only one case, and one is excluded already");
    if (present == list.rend()) list.push_back(argument);
  } else if (present == list.rend()) {
    // The new flag replaces one in the test's own arguments, so it must repeat that.
    list.push_back(std::string(flag) + changed_filter(filter_in_force(item), item.change).text());
  } else {
    const GtestFilter filter(present->substr(flag.size()));
    if (const auto changed = changed_filter(filter, item.change).text(); changed != filter.text())
      *present = std::string(flag) + changed;
  }
  return join(list, ";");
}

}  // namespace overrun
