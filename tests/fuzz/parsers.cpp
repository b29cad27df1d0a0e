#include "fuzz/parsers.hpp"
#include <sstream>
#include "analysis/signature.hpp"
#include "formats/case_log.hpp"
#include "formats/result_file.hpp"
#include "formats/tribits_csv.hpp"
#include "matrix.hpp"
#include "model/case_name.hpp"
#include "model/gtest_filter.hpp"
#include "model/selector.hpp"
#include "patch/cmake_script.hpp"
#include "patch/ini_file.hpp"
#include "replay/process.hpp"
#include "replay/runner_records.hpp"
#include "replay/trace.hpp"
#include "sources/cdash_link.hpp"
#include "sources/jenkins_jobs.hpp"

namespace overrun::test {
namespace {

void logs(std::string_view bytes) {
  read_case_log(bytes);
  failure_signature(bytes, "", false);
  read_results(std::string(bytes));
}

void names(std::string_view bytes) {
  preferred_twins({split_case_name(bytes), split_case_name(bytes.substr(bytes.size() / 2))},
                  {"size_t", "int"});
  GtestFilter(bytes).runs(gtest_pattern(bytes));
  short_label(bytes);
  Selector(bytes).has("b", "s", facets_from_name(bytes));
}

void addresses(std::string_view bytes) {
  const auto url = parse_url(bytes);
  if (!read_cdash_link(url)) read_jenkins_link(url);
}

void settings(std::string_view bytes) {
  switch (bytes.size() % 3) {
    case 0: parse_cmake(bytes, "file"); break;
    case 1: read_issue_trackers(std::string(bytes)); break;
    default:
      const IniFile file(bytes);
      for (const auto& section : file.sections()) file.expand(section);
  }
}

void matrices(std::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  runner::read_matrix_market(in);
}

void records(std::string_view bytes) {
  RunnerRecords reader({});
  for (auto rest = bytes; !rest.empty();) reader.read(take_line(rest));
  split_command(bytes);
}

}  // namespace

const std::map<std::string, void (*)(std::string_view)>& fuzzed_parsers() {
  static const std::map<std::string, void (*)(std::string_view)> all{
      {"logs", logs},         {"names", names},       {"addresses", addresses},
      {"settings", settings}, {"matrices", matrices}, {"records", records}};
  return all;
}

}  // namespace overrun::test
