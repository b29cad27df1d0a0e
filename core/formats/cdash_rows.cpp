#include "formats/cdash_rows.hpp"
#include <algorithm>
#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "formats/cdash_fields.hpp"

namespace overrun::cdash {
namespace {

void check_name_length(std::string_view name) {
  if (name.size() > input_limits::name_bytes)
    throw PastLimit("holds a name longer than the limit of {} bytes", input_limits::name_bytes);
}

}  // namespace

/// A row's fields, found in one pass over its keys.
struct TestRows::Fields {
  explicit Fields(const Json& row) {
    static constexpr std::array<std::string_view, 12> keys{
        "testname",         "status",         "details",   "labels", "time",
        "nprocs",           "site",           "buildName", "group",  "buildstarttime",
        "buildSummaryLink", "testDetailsLink"};
    std::array<Json, keys.size()> values;
    row.pick(keys, values);
    std::tie(test, status, details, labels, time, processors, site, build, group, started,
             build_link, test_link) = std::tuple_cat(values);
  }

  Json test, status, details, labels, time, processors, site, build, group, started, build_link,
      test_link;
};

std::uint32_t TestRows::intern(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto known = text_ids_.find(text); known != text_ids_.end()) return known->second;
  check_name_length(text);
  const auto id = static_cast<std::uint32_t>(texts_.size());
  text_ids_[texts_.emplace_back(text)] = id;
  return id;
}

TestRows::Build& TestRows::build_of(const Fields& row) {
  key_.clear();
  for (const auto* part : {&row.build_link, &row.site, &row.build, &row.started}) {
    key_ += part->view();
    if (part->view().empty()) key_ += part->text();  // a number
    key_ += '\n';
  }
  if (!builds_.empty() && builds_.back().key == key_) return builds_.back();
  if (const auto known = builds_by_key_.find(key_); known != builds_by_key_.end())
    return *known->second;
  check_name_length(key_);
  auto& build = builds_.emplace_back(Build{key_, id_in(row.build_link.view(), "buildid="),
                                           row.site.text(), row.build.text(), row.group.text(),
                                           row.started.text(), row.test_link.text()});
  builds_by_key_[build.key] = &build;
  return build;
}

void TestRows::add(const Json& rows) {
  constexpr int unknown = -1;
  for (const auto& item : rows.items()) {
    const Fields row(item);
    auto& build = build_of(row);
    // CDash sends a name that looks like a number as one.
    const auto test = row.test.view().empty() ? intern(row.test.text()) : intern(row.test.view());
    const auto detail = intern(trim(row.details.view()).substr(0, input_limits::name_bytes));
    const auto status = status_of(texts_[test], row.status.view(), texts_[detail]);
    double seconds = row.time.number().value_or(unknown);
    if (status == Status::skipped || seconds > input_limits::seconds) seconds = unknown;
    build.rows.push_back(
        {.seconds = seconds,
         .server_test = id_in(row.test_link.view(), "test=").value_or(unknown),
         .processors = static_cast<std::int32_t>(row.processors.integer().value_or(unknown)),
         .test = test,
         .detail = detail,
         .labels = intern(row.labels.view().substr(0, input_limits::name_bytes)),
         .status = status});
  }
}

void TestRows::unpack(const Build& build, std::vector<Run>& runs) const {
  runs.reserve(runs.size() + build.rows.size());
  for (const auto& row : build.rows) {
    auto& run = runs.emplace_back();
    run.test = texts_[row.test];
    run.status = row.status;
    run.detail = texts_[row.detail];
    run.labels = texts_[row.labels];
    run.server_build = build.id;
    if (row.seconds >= 0) run.seconds = row.seconds;
    if (row.processors >= 0) run.processors = row.processors;
    if (row.server_test >= 0) run.server_test = row.server_test;
  }
}

void TestRows::take_builds(const std::vector<const TestRows*>& parts, const Json& reply,
                           const std::string& base, const std::function<void(BuildRows)>& take) {
  const Calendar calendar(reply);
  const auto filters = reply["filterdata"];
  auto extent = extent_of(filters["filters"]);
  // A row limit keeps the first rows, which are sorted by status.
  if (filters["limit"].flag()) extent = Extent::by_outcome;
  std::vector<std::pair<const Build*, Instant>> builds;
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    for (const auto& build : (*part)->builds_) {
      if (std::none_of(parts.begin(), part, [&](const TestRows* earlier) {
            return earlier->builds_by_key_.contains(build.key);
          }))
        builds.emplace_back(&build, calendar.read(build.started));
    }
  }
  for (const auto& [build, started] : builds) {
    BuildRows rows{build->id.value_or(0)};
    auto& submission = rows.submission;
    submission.project = reply["projectname"].text();
    submission.site = build->site;
    submission.build = build->name;
    submission.group = build->group;
    submission.started = started;
    submission.day = calendar.testing_day(started);
    submission.origin = Origin::cdash_rows;
    submission.extent = extent;
    if (build->id) submission.url = build_link(*build->id, base);
    submission.run_link = run_link(build->link, base);
    for (const auto* part : parts) {
      if (const auto own = part->builds_by_key_.find(build->key); own != part->builds_by_key_.end())
        part->unpack(*own->second, submission.runs);
    }
    take(std::move(rows));
  }
}

std::vector<BuildRows> read_test_rows(const Json& reply, const std::string& base) {
  TestRows rows;
  rows.add(reply["builds"]);
  std::vector<BuildRows> builds;
  TestRows::take_builds({&rows}, reply, base,
                        [&](BuildRows build) { builds.push_back(std::move(build)); });
  return builds;
}

}  // namespace overrun::cdash
