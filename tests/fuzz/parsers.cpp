#include "fuzz/parsers.hpp"
#include <sstream>
#include "base/archive.hpp"
#include "base/bytes.hpp"
#include "base/process.hpp"
#include "execute/labels.hpp"
#include "execute/runner_records.hpp"
#include "failures/signature.hpp"
#include "formats/cdash_rows.hpp"
#include "formats/ctest_listing.hpp"
#include "formats/gitlab_report.hpp"
#include "formats/job_console.hpp"
#include "formats/policy_file.hpp"
#include "formats/result_file.hpp"
#include "formats/tribits_csv.hpp"
#include "frameworks/frameworks.hpp"
#include "frameworks/gtest/gtest_filter.hpp"
#include "matrix.hpp"
#include "model/selector.hpp"
#include "patch/cmake_script.hpp"
#include "patch/ini/ini_file.hpp"
#include "patch/text_edit.hpp"
#include "sources/cdash/cdash_link.hpp"
#include "sources/credentials.hpp"
#include "sources/files/candidates.hpp"
#include "sources/github/github_artifacts.hpp"
#include "sources/github/github_link.hpp"
#include "sources/gitlab/gitlab_link.hpp"
#include "sources/jenkins/jenkins_jobs.hpp"
#include "sources/server_kind.hpp"

namespace overrun::test {
namespace {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

/// One parser's refusal must not keep the bytes from the next.
void may_refuse(const std::function<void()>& parse) {
  try {
    parse();
  } catch (const Error&) {
    return;
  }
}

bool is_a_time(std::optional<double> seconds) {
  return !seconds || (*seconds >= 0 && *seconds <= input_limits::seconds);
}

void check(const Submission& submission) {
  for (const auto& run : submission.runs) {
    require(!run.test.empty(), "a run has a name");
    require(is_a_time(run.seconds), "a run's time is in range");
  }
}

void read_file(std::string_view bytes) {
  for (const auto& submission : read_results(std::string(bytes)).submissions) check(submission);
}

void logs(std::string_view bytes) {
  for (const auto& result : read_case_log(bytes).cases)
    require(!result.name.empty() && is_a_time(result.seconds), "a case has a name and a time");
  const auto clean = clean_output(std::string(bytes));
  require(!is_clean_output(bytes) || clean == bytes, "clean output needs no cleaning");
  failure_signature(clean, "", false);
  gpu_named_in(clean);
  artifacts_named_in(clean, {});
  last_error_line(clean);
  for (const auto* framework : all_frameworks()) framework->read_listing(clean, {});
  read_file(bytes);
}

void documents(std::string_view bytes) {
  may_refuse([&] {
    cdash::stream_test_rows(
        [&](std::size_t offset, std::size_t size) {
          return std::string(bytes.substr(std::min(offset, bytes.size()), size));
        },
        bytes.size(), check);
  });
  may_refuse([&] { read_ctest_listing(bytes); });
  if (contains(bytes, "test_suites")) {
    const JsonDocument report(bytes);
    for (const auto& submission : read_gitlab_report(report.root(), "job").submissions)
      check(submission);
    return;
  }
  read_file(bytes);
}

void archives(std::string_view bytes) {
  require(is_archive(bytes) || !bytes.starts_with("PK\3\4"), "a zip file is an archive");
  for (const auto& member : unpack(bytes, member_may_hold_results)) {
    require(member.path.is_relative(), "a member's name is relative");
    may_refuse([&] { read_file(member.bytes); });
  }
}

void names(std::string_view bytes) {
  preferred_twins({split_case_name(bytes), split_case_name(bytes.substr(bytes.size() / 2))},
                  {"size_t", "int"});
  GtestFilter filter(bytes.substr(bytes.size() / 2));
  filter.exclude(bytes);
  require(bytes.empty() || !GtestFilter(filter.text()).runs(bytes), "an excluded case is not run");
  for (const auto* framework : all_frameworks()) framework->read_filter(bytes)->runs(bytes);
  for (const auto* framework : all_frameworks())
    framework->calls_for(std::string(bytes), {split(bytes, " ")});
  split_case_name("S/0.a", bytes);
  short_label(bytes);
  Selector(bytes).has("b", "s", facets_from_name(bytes));
}

void addresses(std::string_view bytes) {
  const auto url = parse_url(bytes);
  kind_by_address(url);
  for (const auto& root : read_gitlab_link(url).value_or(GitlabLink()).possible_api_roots)
    require(root.starts_with(url.origin + "/"), "requests stay on the host");
  if (const auto github = read_github_link(url))
    require(github->api_root.starts_with(url.origin + "/") || url.host.ends_with("github.com") ||
                url.host.ends_with(".ghe.com"),
            "requests stay with GitHub");
  const auto cdash = read_cdash_link(url);
  require((cdash ? cdash->base : read_jenkins_link(url).item.url).starts_with(url.origin),
          "requests stay on the host");
  if (cdash)
    require((cdash->build_filters.query() + cdash->test_filters.query()).find_first_of("\r\n #") ==
                std::string::npos,
            "filters are encoded");
}

void cmake(std::string_view bytes) {
  if (contains(bytes, {"\0", 1})) return;  // a checkout refuses such a file
  const auto quoted = parse_cmake("set(" + cmake_literal(bytes) + ")", "file");
  require(quoted.size() == 1 && quoted[0].argument(0) == bytes, "a literal stays text");
  const auto commands = parse_cmake(bytes, "file");
  for (const auto& command : commands) {
    require(command.begin < command.end && command.end <= bytes.size(),
            "a command lies in the file");
    for (const auto& argument : command.arguments)
      require(command.begin < argument.begin && argument.end < command.end,
              "an argument lies in its command");
  }
  if (commands.empty()) return;
  // The edits that the styles make must add a command, and not land in a comment or an argument.
  const auto& last = commands.back();
  std::array<std::string, 3> edited{std::string(bytes), std::string(bytes), std::string(bytes)};
  append_block(edited[0], "added()\n");
  insert_above(edited[1], last.begin, "added()\n");
  insert_lines(edited[2], last.comment_begin, "added()\n");
  for (const auto& text : edited) {
    std::size_t count = 0;
    may_refuse([&] { count = parse_cmake(text, "file").size(); });
    require(count == commands.size() + 1, "an added command takes effect");
  }
}

void ini(std::string_view bytes) {
  const IniFile file(bytes);
  for (const auto& section : file.sections()) {
    for (const auto& line : section.lines)
      require(line.value_begin <= line.value_end && line.value_end <= section.end,
              "a value lies in its section");
  }
  if (file.sections().empty()) return;
  file.users_of(file.sections().front());
  file.expand(file.sections().back());
}

void settings(std::string_view bytes) {
  if (netrc_credential(bytes, "host")) return;
  if (contains(bytes, "buildName")) return void(read_issue_trackers(std::string(bytes)));
  if (contains(bytes, "buildname")) return void(read_expected_builds(std::string(bytes)));
  read_policy(bytes, "policy");
}

void matrices(std::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  const auto matrix = runner::read_matrix_market(in);
  for (const int column : matrix.columns)
    require(column >= 0 && column < matrix.rows(), "an entry lies in the matrix");
}

void records(std::string_view bytes) {
  RunnerRecords reader({});
  for (auto rest = bytes; !rest.empty();) reader.read(take_line(rest));
  for (const auto& result : reader.measurements())
    require(result.verified == result.seconds.has_value(), "only a verified result has a time");
  split_command(bytes);
}

}  // namespace

const std::map<std::string, Parser>& fuzzed_parsers() {
  static const std::map<std::string, Parser> all{{"logs", logs},         {"documents", documents},
                                                 {"names", names},       {"addresses", addresses},
                                                 {"cmake", cmake},       {"ini", ini},
                                                 {"settings", settings}, {"matrices", matrices},
                                                 {"records", records},   {"archives", archives}};
  return all;
}

bool accepts(Parser parse, std::string_view bytes) {
  try {
    parse(bytes);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace overrun::test
