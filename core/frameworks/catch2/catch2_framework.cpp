#include "frameworks/catch2/catch2_framework.hpp"

#include "base/pattern.hpp"
#include "frameworks/catch2/catch2_filter.hpp"
#include "frameworks/catch2/catch2_log.hpp"
#include "frameworks/filter_text.hpp"
#include "frameworks/frameworks.hpp"
#include "frameworks/xml_tags.hpp"

#include <fmt/core.h>
#include <algorithm>

namespace overrun {
namespace {

void drop_catch2_reporting(ProgramCall& call) {
  call.drop_options({"-r", "--reporter", "-o", "--out", "-d", "--durations", "-D", "--min-duration",
                     "-v", "--verbosity"});
}

/// A filter is any argument that is neither an option nor the value of one.
void drop_catch2_filters(ProgramCall& call) {
  static const Names switches = split(
      "-s --success -b --break -e --nothrow -i --invisibles -a --abort -# --filenames-as-tags "
      "--allow-running-no-tests --skip-benchmarks --benchmark-no-analysis",
      " ");
  call.drop_options({"-f", "--input-file", "--shard-count", "--shard-index"});
  Names kept;
  bool is_value = false;
  for (const auto& word : call.arguments) {
    const bool is_option = word.starts_with('-');
    if (is_option || is_value) kept.push_back(word);
    is_value = is_option && !contains(word, "=") && !has(switches, word);
  }
  call.arguments = std::move(kept);
}

std::string quoted_catch2_name(const std::string& name) {
  std::string escaped;
  for (const char c : without_namesake_number(name)) {
    if (contains("\\,[]\"~", {&c, 1})) escaped += '\\';
    escaped += c;
  }
  return '"' + escaped + '"';
}

/// What both versions share.
class Catch2Base : public TestFramework {
 public:
  std::optional<CaseLog> read_log(std::string_view output, bool truncated) const override {
    auto log = read_catch2_log(truncated ? before_truncation(output) : output);
    if (!log || log->framework != id()) return std::nullopt;
    if (truncated && log->interrupted() != nullptr) log->cases.pop_back();
    return log;
  }

  /// Only the XML reporter sets the filter where there is none, or names a case that has not ended.
  bool may_list_sections(const CaseLog& log) const override {
    return !log.announced && log.interrupted() == nullptr && log.filter != "";
  }
  bool names_only_finished_cases() const override { return true; }
  bool logs_starts() const override { return false; }

  std::optional<FailureLine> find_failure(std::string_view output) const override {
    if (contains(output, "<Catch2TestRun ") || contains(output, "<Catch name="))
      return find_failed_expression(output);
    static const Pattern console(R"((?m)^(\S.*)[:(]\d+\)?: FAILED:\n(?:\S.*:\n)? +(.*))");
    FailureLine found;
    if (!console.find(output, &found.file, &found.message)) return std::nullopt;
    // It then names the last check before the exception, which is not to blame.
    static const Pattern thrown(
        R"(^[^\n]*(?:\n[^\n]+)*?\ndue to unexpected exception with message:\n +(.*))");
    found.is_exception = thrown.find(output.substr(output.find(": FAILED:")), &found.message);
    return found;
  }

  std::optional<std::size_t> find_case(std::string_view output,
                                       std::string_view name) const override {
    constexpr std::size_t unwrapped_length = 40;
    const auto at = output.find(fmt::format("---\n{}", name.substr(0, unwrapped_length)));
    if (at == std::string_view::npos) return find_xml_case(output, name);
    return at;
  }

  /// Its console prints sections like cases, and no case before its end.
  std::string_view timing_setting() const override { return "--durations yes --reporter xml"; }

  /// `name - type`, or `name - list - position`.
  std::optional<NameLayout> lay_out(std::string_view name) const override {
    static const Pattern listed(R"(^(.+) - (\w+ - \d+)$)");
    static const Pattern typed(R"(^(.+) - ([\w:]+<.*>)$)");
    static const Pattern labelled(R"(^(.+) - (.+)$)");
    NameLayout layout{.label_separator = " - "};
    if (listed.find(name, &layout.head, &layout.position) ||
        typed.find(name, &layout.head, &layout.type) ||
        labelled.find(name, &layout.head, &layout.label))
      return layout;
    return std::nullopt;
  }

  bool prints_filter() const override { return true; }

  std::unique_ptr<CaseFilter> read_filter(std::string_view text) const override {
    return std::make_unique<Catch2Filter>(text);
  }

  std::optional<std::string> pattern_for(std::string_view name) const override {
    if (!is_safe_in_lists(name) || name.starts_with('*') || name.ends_with('*'))
      return std::nullopt;
    return std::string(name);
  }

  bool has_inexact_patterns() const override { return true; }

  std::optional<std::string_view> obstacle_in(std::string_view filter) const override {
    if (!Catch2Filter(filter).has_alternatives()) return std::nullopt;
    return "its filter has alternatives, and Catch2 adds further arguments only to the last";
  }

  std::optional<ProgramCall> call_for_cases(const Names& names, ProgramCall own) const override {
    drop_catch2_reporting(own);
    drop_catch2_filters(own);
    Names quoted;
    std::ranges::transform(names, std::back_inserter(quoted), quoted_catch2_name);
    own.append({"--durations", "yes", "--reporter", "xml", join(quoted, ",")});
    return own;
  }
};

class Catch2 final : public Catch2Base {
 public:
  Framework id() const override { return Framework::catch2; }
  std::string_view name() const override { return "Catch2"; }
  std::string_view name_in_rules() const override { return "catch2"; }
  bool may_shuffle() const override { return true; }

  /// In random order, each shard would take its share of another list.
  std::optional<std::string> shard_settings(int count) const override {
    return fmt::format("--order decl --shard-count {} --shard-index 0..{}", count, count - 1);
  }
  std::optional<Shard> shard_in(std::string_view command) const override {
    static const Pattern count(R"(--shard-count["= ]+(\d{1,6}))");
    static const Pattern index(R"(--shard-index["= ]+(\d{1,6}))");
    Shard shard{.number = 0};
    if (!count.find(command, &shard.count) || shard.count < 2) return std::nullopt;
    index.find(command, &shard.number);
    ++shard.number;
    return shard;
  }

  bool deals_in_turn() const override { return false; }

  Names marks_in_programs() const override { return {"Catch2TestRun", "N5Catch15makeTestInvoker"}; }

  ProgramCall listing_call(ProgramCall own) const override {
    drop_catch2_reporting(own);
    if (!contains(own.command(), "--order")) own.append({"--order", "decl"});
    own.append({"--list-tests", "--reporter", "xml"});
    return own;
  }

  Names read_listing(std::string_view output, const ProgramCall& /*own*/) const override {
    Names cases;
    if (!contains(output, "<MatchingTests>")) return cases;
    while (const auto tag = take_tag(output)) {
      if (tag->name == "Name") cases.push_back(leading_xml_text(output));
    }
    number_namesakes(cases);
    return cases;
  }
};

class Catch2Version2 final : public Catch2Base {
 public:
  Framework id() const override { return Framework::catch2_v2; }
  std::string_view name() const override { return "Catch2 2"; }
  std::string_view name_in_rules() const override { return "catch2_v2"; }
  Names arguments_for_first_filter() const override { return {"~[.]"}; }

  Names marks_in_programs() const override { return {"--list-test-names-only"}; }

  /// The place behind each name tells it from what else the program prints.
  ProgramCall listing_call(ProgramCall own) const override {
    drop_catch2_reporting(own);
    own.append({"--list-test-names-only", "--verbosity", "high"});
    return own;
  }

  Names read_listing(std::string_view output, const ProgramCall& /*own*/) const override {
    static const Pattern listed(R"re(^(?:"(#.*)"|(.*))\t@.*\d\)?$)re");
    Names cases;
    while (!output.empty()) {
      std::string quoted;
      if (std::string plain; listed.find(take_line(output), &quoted, &plain))
        cases.push_back(quoted + plain);
    }
    number_namesakes(cases);
    return cases;
  }
};

}  // namespace

const TestFramework& catch2_framework() {
  static const Catch2 framework;
  return framework;
}

const TestFramework& catch2_v2_framework() {
  static const Catch2Version2 framework;
  return framework;
}

}  // namespace overrun
