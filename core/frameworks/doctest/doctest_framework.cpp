#include "frameworks/doctest/doctest_framework.hpp"

#include "base/pattern.hpp"
#include "frameworks/doctest/doctest_log.hpp"
#include "frameworks/filter_text.hpp"
#include "frameworks/frameworks.hpp"
#include "frameworks/xml_tags.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

std::string doctest_pattern(std::string_view name) {
  return with_wildcards(without_namesake_number(name), "<>:./-");
}

/// `--test-case=a,b --test-case-exclude=c`, each with globs that ignore the case of letters.
class DoctestFilter final : public CaseFilter {
 public:
  explicit DoctestFilter(std::string_view arguments) {
    static const Pattern flag(R"(^-+(?:dt-)?(tc|tce|test-case|test-case-exclude)=(.*))");
    static const Pattern range(R"(^--?(?:dt-)?(?:f|l|first|last)=\d+$)");
    for (const auto& word : command_words(arguments)) {
      if (range.find(word)) range_.push_back(word);
      std::string name;
      std::string list;
      if (!flag.find(word, &name, &list)) continue;
      auto& globs = name == "tc" || name == "test-case" ? selected_ : excluded_;
      // With no space in it, the text needs no quotes.
      for (const auto& glob : split(replace_all(list, "\\,", "?"), ","))
        globs.push_back(replace_all(glob, " ", "?"));
    }
  }

  bool runs(std::string_view name) const override {
    const auto matches = [folded = lower(without_namesake_number(name))](const std::string& glob) {
      return glob_matches(lower(glob), folded);
    };
    return (selected_.empty() || std::ranges::any_of(selected_, matches)) &&
           std::ranges::none_of(excluded_, matches);
  }
  bool can_put_back(std::string_view name) const override {
    auto changed = *this;
    changed.put_back(name);
    return !runs(name) && changed.runs(name);
  }
  bool selects_only(std::string_view name) const override {
    return selected_.size() == 1 && !contains(selected_[0], "*") && runs(name);
  }
  Names selected() const override { return selected_; }
  Names excluded() const override { return excluded_; }
  std::string text() const override {
    auto arguments = range_;
    if (!selected_.empty()) arguments.push_back("--test-case=" + join(selected_, ","));
    if (!excluded_.empty()) arguments.push_back("--test-case-exclude=" + join(excluded_, ","));
    return join(arguments, " ");
  }

  void exclude(std::string_view name) override {
    if (runs(name)) excluded_.push_back(doctest_pattern(name));
  }
  void put_back(std::string_view name) override { std::erase(excluded_, doctest_pattern(name)); }

  bool has_range() const { return !range_.empty(); }

 private:
  Names range_;  // the arguments --first and --last
  Names selected_;
  Names excluded_;
};

/// doctest takes each option with one dash or two, and with or without its prefix.
void drop_doctest_options(ProgramCall& call, const Names& options) {
  for (const auto& option : options) {
    for (const auto* prefix : {"-", "--", "-dt-", "--dt-"})
      call.drop_starting_with({prefix + option + "="});
  }
}

class Doctest final : public TestFramework {
 public:
  Framework id() const override { return Framework::doctest; }
  std::string_view name() const override { return "doctest"; }
  std::string_view name_in_rules() const override { return "doctest"; }

  std::optional<CaseLog> read_log(std::string_view output, bool truncated) const override {
    auto log = read_doctest_log(truncated ? before_truncation(output) : output);
    if (log && truncated && log->interrupted() != nullptr) log->cases.pop_back();
    if (log) number_namesakes(log->cases);
    return log;
  }

  bool logs_starts() const override { return false; }

  std::optional<FailureLine> find_failure(std::string_view output) const override {
    if (contains(output, "<doctest binary=")) return find_failed_expression(output);
    static const Pattern error(R"((?m)^(.*)[:(]\d+\)?: (?:FATAL )?ERROR: (.*))");
    FailureLine found;
    if (!contains(output, "[doctest] ") || !error.find(output, &found.file, &found.message))
      return std::nullopt;
    found.is_exception = contains(found.message, "THREW");
    return found;
  }

  std::optional<std::size_t> find_case(std::string_view output,
                                       std::string_view name) const override {
    const auto at = output.find(fmt::format("TEST CASE:  {}\n", name));
    if (at == std::string_view::npos) return find_xml_case(output, name);
    return at;
  }

  /// Its console holds its output back, so that a timeout loses it.
  std::string_view timing_setting() const override { return "--duration=true --reporters=xml"; }

  std::optional<NameLayout> lay_out(std::string_view name) const override {
    if (!name.ends_with('>')) return std::nullopt;
    return lay_out_template(name);
  }

  std::optional<std::string> filter_in(std::string_view command) const override {
    auto text = DoctestFilter(command).text();
    if (text.empty()) return std::nullopt;
    return text;
  }

  std::unique_ptr<CaseFilter> read_filter(std::string_view text) const override {
    return std::make_unique<DoctestFilter>(text);
  }

  std::optional<std::string> pattern_for(std::string_view name) const override {
    return doctest_pattern(name);
  }

  bool has_inexact_patterns() const override { return true; }

  std::optional<std::string_view> obstacle_in(std::string_view filter) const override {
    if (!DoctestFilter(filter).has_range()) return std::nullopt;
    return "it runs a range of the cases, and a filter would shift that range";
  }

  Names marks_in_programs() const override { return {"N7doctest6detail", "dt-list-test-cases"}; }

  ProgramCall listing_call(ProgramCall own) const override {
    drop_doctest_options(own, {"r", "reporters", "o", "out"});
    own.append({"--dt-list-test-cases", "--dt-reporters=xml"});
    return own;
  }

  Names read_listing(std::string_view output, const ProgramCall& /*own*/) const override {
    Names cases;
    if (!contains(output, "<OverallResultsTestCases unskipped=")) return cases;
    while (const auto tag = take_tag(output)) {
      if (tag->name == "TestCase") cases.push_back(tag->attribute("name"));
    }
    number_namesakes(cases);
    return cases;
  }

  std::optional<ProgramCall> call_for_cases(const Names& names, ProgramCall own) const override {
    drop_doctest_options(own, {"r", "reporters", "o", "out", "tc", "test-case", "f", "first", "l",
                               "last", "d", "duration"});
    Names patterns;
    std::ranges::transform(names, std::back_inserter(patterns), doctest_pattern);
    own.append(
        {"--dt-test-case=" + join(patterns, ","), "--dt-duration=true", "--dt-reporters=xml"});
    return own;
  }
};

}  // namespace

const TestFramework& doctest_framework() {
  static const Doctest framework;
  return framework;
}

}  // namespace overrun
