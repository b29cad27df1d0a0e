#include "frameworks/catch2/catch2_log.hpp"

#include "base/pattern.hpp"
#include "frameworks/catch2/catch2_filter.hpp"
#include "frameworks/filter_text.hpp"
#include "frameworks/xml_tags.hpp"

#include <algorithm>
#include <set>

namespace overrun {
namespace {

CaseStatus status_of_result(const XmlTag& result) {
  if (result.attribute("success") == "false") return CaseStatus::failed;
  return parse_integer(result.attribute("skips")) > 0 ? CaseStatus::skipped : CaseStatus::passed;
}

CaseLog read_catch2_xml(std::string_view output, Framework version) {
  CaseLog log{.framework = version};
  bool is_open = false;
  while (const auto tag = take_tag(output)) {
    if (tag->name == "Catch" || tag->name == "Catch2TestRun") {
      log.filter = Catch2Filter(tag->attribute("filters")).text();
    } else if (tag->name == "TestCase") {
      auto name = tag->attribute("name");
      is_open = is_case_name(name);
      if (is_open) log.cases.push_back({std::move(name), CaseStatus::interrupted});
    } else if (tag->name == "OverallResult" && is_open) {
      log.cases.back().status = status_of_result(*tag);
      log.cases.back().seconds = parse_seconds(tag->attribute("durationInSeconds"));
      is_open = false;
    } else if (tag->name == "/Catch" || tag->name == "/Catch2TestRun") {
      log.announced = static_cast<int>(log.cases.size());
    }
  }
  number_namesakes(log.cases);
  return log;
}

/// The console has a line for each section and each case, alike. A case with sections runs once for
/// each innermost one, and each such pass prints its sections from the inside out, then the case.
/// So what stands between two lines of one case are sections, but the start of its first pass is
/// not marked.
class SectionRemover {
 public:
  /// `spare` more lines are taken for sections of first passes than must be.
  SectionRemover(const std::vector<CaseResult>& lines, std::size_t spare)
      : lines_(lines), left_(lines.size()), spare_(spare) {}

  std::vector<CaseResult> cases() {
    std::vector<CaseResult> found;
    while (left_ > 0) found.push_back(take_case());
    std::ranges::reverse(found);
    return found;
  }

 private:
  /// Whether the line before this one can be a section of it.
  bool can_hold_previous(std::size_t line) const {
    return line > 0 && lines_[line - 1].seconds <= lines_[line].seconds;
  }

  std::optional<std::size_t> end_of_previous_pass(const std::string& name) const {
    constexpr std::size_t deepest_section = 16;
    for (auto line = left_; line > 0 && left_ - line < deepest_section; --line) {
      if (lines_[line - 1].name == name) return line - 1;
      if (!can_hold_previous(line)) break;
    }
    return std::nullopt;
  }

  void take_section(CaseResult& of) {
    --left_;
    of.status = std::max(of.status, lines_[left_].status);
  }

  CaseResult take_case() {
    auto result = lines_[--left_];
    std::set<std::string_view> sections;
    std::set<std::string_view> innermost;
    while (const auto end = end_of_previous_pass(result.name)) {
      if (*end + 1 < left_) innermost.insert(lines_[*end + 1].name);
      while (left_ > *end + 1) {
        take_section(result);
        sections.insert(lines_[left_].name);
      }
      take_section(result);
      result.seconds = *result.seconds + *lines_[left_].seconds;
    }
    if (sections.empty()) return result;
    // The first pass has the outer sections that later ones show, and an innermost one.
    while (can_hold_previous(left_)) {
      take_section(result);
      const auto& name = lines_[left_].name;
      if (sections.contains(name) && !innermost.contains(name)) continue;
      if (spare_ == 0) break;
      if (can_hold_previous(left_)) --spare_;
    }
    return result;
  }

  const std::vector<CaseResult>& lines_;
  std::size_t left_;  // the lines are taken from the end
  std::size_t spare_;
};

/// `count` is the number of cases, if the run came to its summary.
void set_cases(CaseLog& log, const std::vector<CaseResult>& lines, std::optional<int> count) {
  log.cases = SectionRemover(lines, 0).cases();
  if (!count) return;
  const auto wanted = static_cast<std::size_t>(*count);
  if (log.cases.size() > wanted) {
    log.cases = SectionRemover(lines, log.cases.size() - wanted).cases();
    if (log.cases.size() == wanted) return;  // likely right, but not proven
  }
  if (log.cases.size() != wanted) log.cases.clear();
  log.announced = count;
}

std::optional<CaseLog> read_catch2_console(std::string_view output) {
  static const Pattern duration(R"((?:^|[^\d.])(\d+\.\d{3}) s: (.+))");
  static const Pattern summary(
      R"(^(?:test cases: +|All tests passed \(\d+ assertions? in |Passed (?:all )?)(\d{1,7})(?: \|| test case))");
  static const Pattern verdict(R"(^\S.*[:(]\d+\)?: (FAILED|failed|SKIPPED|skipped):)");
  CaseLog log{.framework = Framework::catch2_v2};
  std::vector<CaseResult> lines;
  std::optional<int> count;
  auto status = CaseStatus::passed;
  bool is_catch2 = false;
  while (!output.empty()) {
    const auto line = take_line(output);
    std::string seconds;
    if (std::string name; duration.find(line, &seconds, &name)) {
      const auto time = parse_seconds(seconds);
      if (time && is_case_name(name)) lines.push_back({name, status, time});
      status = CaseStatus::passed;
    } else if (int cases = 0; summary.find(line, &cases)) {
      count = cases;
    } else if (std::string word; verdict.find(line, &word)) {
      status = std::max(status, lower(word) == "failed" ? CaseStatus::failed : CaseStatus::skipped);
    } else if (constexpr std::string_view label = "Filters: "; line.starts_with(label)) {
      log.filter = Catch2Filter(line.substr(label.size())).text();
    } else if (line.starts_with("Randomness seeded to: ") || line.starts_with("RNG seed: ")) {
      // Version 2 prints that only below its name, and only if it was given a seed.
      if (!is_catch2) log.framework = Framework::catch2;
      is_catch2 = true;
    } else if (contains(line, " is a Catch") && line.ends_with(" host application.")) {
      log.framework = contains(line, " is a Catch2 ") ? Framework::catch2 : Framework::catch2_v2;
      is_catch2 = true;
    }
  }
  if (!is_catch2 && !count && lines.empty()) return std::nullopt;
  set_cases(log, lines, count);
  return log;
}

}  // namespace

std::optional<CaseLog> read_catch2_log(std::string_view output) {
  if (contains(output, "<Catch2TestRun ")) return read_catch2_xml(output, Framework::catch2);
  if (contains(output, "<Catch name=")) return read_catch2_xml(output, Framework::catch2_v2);
  for (const auto* sign : {" s: ", "test case", " seed", " is a Catch"}) {
    if (contains(output, sign)) return read_catch2_console(output);
  }
  return std::nullopt;
}

}  // namespace overrun
