#include "frameworks/boost_test/boost_framework.hpp"

#include "base/pattern.hpp"
#include "frameworks/boost_test/boost_log.hpp"
#include "frameworks/filter_text.hpp"
#include "frameworks/frameworks.hpp"
#include "frameworks/xml_tags.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

constexpr std::string_view run_test_flag = "--run_test=";

/// Whether a path such as `Suite/a,b*` names the case or a suite above it. No log shows labels.
bool path_holds(std::string_view path, std::string_view name) {
  const auto levels = split(path, "/");
  const auto own = split(name, "/");
  if (path.starts_with('@') || levels.size() > own.size()) return false;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (!any_glob_matches(split(levels[i], ","), own[i])) return false;
  }
  return true;
}

/// `--run_test=a:!b`: paths to run, and behind `!` paths to leave out.
class BoostFilter final : public CaseFilter {
 public:
  explicit BoostFilter(std::string_view text) {
    if (text.starts_with(run_test_flag)) text.remove_prefix(run_test_flag.size());
    for (const auto& path : split(text, ":")) {
      if (path.starts_with('!')) {
        excluded_.push_back(path.substr(1));
      } else if (path.starts_with('+')) {
        enabled_.push_back(path);
      } else {
        selected_.push_back(path);
      }
    }
  }

  bool runs(std::string_view name) const override {
    const auto holds = [&](const std::string& path) { return path_holds(path, name); };
    const auto may_hold = [&](const std::string& path) {
      return path.starts_with('@') || holds(path);
    };
    return (selected_.empty() || std::ranges::any_of(selected_, may_hold)) &&
           std::ranges::none_of(excluded_, holds);
  }
  bool can_put_back(std::string_view name) const override {
    auto changed = *this;
    changed.put_back(name);
    return !runs(name) && changed.runs(name);
  }
  bool selects_only(std::string_view name) const override {
    return selected_.size() == 1 && selected_[0] == name;
  }
  Names selected() const override { return selected_; }
  Names excluded() const override { return excluded_; }
  std::string text() const override {
    auto paths = selected_;
    paths.insert(paths.end(), enabled_.begin(), enabled_.end());
    for (const auto& path : excluded_) paths.push_back("!" + path);
    return paths.empty() ? "" : std::string(run_test_flag) + join(paths, ":");
  }

  void exclude(std::string_view name) override {
    if (runs(name)) excluded_.emplace_back(name);
  }
  void put_back(std::string_view name) override { std::erase(excluded_, name); }

 private:
  Names selected_;
  Names enabled_;  // with their `+`
  Names excluded_;
};

struct ListedBoostCase {
  std::string name;
  bool is_enabled = false;
};

/// Each level of the tree is indented further. A `*` follows what is enabled, else a space.
std::vector<ListedBoostCase> listed_boost_cases(std::string_view output) {
  static const Pattern unit(R"(^((?:    )*)(\S[^*:]*)([* ])(?:: .*)?$)");
  constexpr std::size_t indent_width = 4;
  std::vector<ListedBoostCase> cases;
  Names path;
  while (!output.empty()) {
    std::string indent;
    std::string name;
    std::string mark;
    if (!unit.find(take_line(output), &indent, &name, &mark)) continue;
    const auto depth = indent.size() / indent_width;
    if (depth > path.size()) continue;
    if (depth > 0 && depth == path.size()) cases.pop_back();  // that one was a suite
    path.resize(depth);
    path.push_back(name);
    cases.push_back({join(path, "/"), mark == "*"});
  }
  return cases;
}

class BoostTest final : public TestFramework {
 public:
  Framework id() const override { return Framework::boost_test; }
  std::string_view name() const override { return "Boost.Test"; }
  std::string_view name_in_rules() const override { return "boost"; }

  std::optional<CaseLog> read_log(std::string_view output, bool truncated) const override {
    auto log = read_boost_log(truncated ? before_truncation(output) : output);
    if (!log && truncated && contains(output, "<TestLog>")) return CaseLog{id()};
    if (log && truncated && log->interrupted() != nullptr) log->cases.pop_back();
    return log;
  }

  std::optional<FailureLine> find_failure(std::string_view output) const override {
    static const Pattern console(R"re((?m)^(.*)\(\d+\): (?:fatal )?error: in "[^"\n]*": (.*))re");
    if (FailureLine found; console.find(output, &found.file, &found.message)) {
      found.is_exception = found.file.ends_with("unknown location");
      return found;
    }
    if (!contains(output, "<TestLog>")) return std::nullopt;
    while (const auto tag = take_tag(output)) {
      if (tag->name == "Error" || tag->name == "FatalError" || tag->name == "Exception")
        return FailureLine{tag->attribute("file"), leading_xml_text(output),
                           tag->name == "Exception"};
    }
    return std::nullopt;
  }

  std::optional<std::size_t> find_case(std::string_view output,
                                       std::string_view name) const override {
    // Suites may have cases of one name.
    std::size_t at = 0;
    const auto levels = split(name, "/");
    for (const auto& level : levels) {
      const auto* unit = &level == &levels.back() ? "case" : "suite";
      at = output.find(fmt::format("Entering test {} \"{}\"", unit, level), at);
      if (at == std::string_view::npos) return find_xml_case(output, levels.back());
    }
    return at;
  }

  std::string_view timing_setting() const override { return "BOOST_TEST_LOG_LEVEL=test_suite"; }

  bool holds_log_back(std::string_view command) const override {
    static const Pattern report(
        R"((?:--log_format|--output_format|--logger|"-[fo]")["= ]+(?:XML|JUNIT))");
    return report.find(command);
  }

  std::optional<NameLayout> lay_out(std::string_view name) const override {
    if (!name.ends_with('>') && !contains(name, "/")) return std::nullopt;
    auto layout = lay_out_template(name);
    // It prints each `:` and `,` of a type as `_`.
    static const Pattern scope(R"((\w)__(\w))");
    RE2::GlobalReplace(&layout.type, scope, R"(\1::\2)");
    layout.type = replace_all(layout.type, "_ ", ", ");
    return layout;
  }

  /// All of them count.
  std::optional<std::string> filter_in(std::string_view command) const override {
    Names filters;
    bool follows_flag = false;
    for (const auto& word : command_words(command)) {
      // A launcher may have a `-t` of its own, for a time.
      const bool is_time = word.find_first_not_of("0123456789:-") == std::string::npos;
      if (follows_flag && !is_time) filters.push_back(word);
      if (word.starts_with(run_test_flag)) filters.push_back(word.substr(run_test_flag.size()));
      follows_flag = word == "-t" || word == "--run_test";
    }
    if (filters.empty()) return std::nullopt;
    return std::string(run_test_flag) + join(filters, ":");
  }

  std::unique_ptr<CaseFilter> read_filter(std::string_view text) const override {
    return std::make_unique<BoostFilter>(text);
  }

  std::optional<std::string> pattern_for(std::string_view name) const override {
    if (!is_safe_in_lists(name) || name.find_first_of(":,*!@+") != std::string_view::npos)
      return std::nullopt;
    return std::string(name);
  }

  std::string_view filter_caveat() const override {
    return "ctest fails if a case that goes or moves is one that another depends_on, or if the "
           "test "
           "sets BOOST_TEST_RUN_FILTERS in place of --run_test";
  }

  Names marks_in_programs() const override { return {"N5boost9unit_test"}; }

  /// Its own arguments go first, as all after a `--` are the module's.
  ProgramCall listing_call(ProgramCall own) const override {
    own.arguments.insert(own.arguments.begin(), "--list_content=HRF");
    return own;
  }

  /// The list ignores the filter, which may also switch a disabled case on.
  Names read_listing(std::string_view output, const ProgramCall& own) const override {
    const auto text = filter_in(own.command()).value_or(own.variable("BOOST_TEST_RUN_FILTERS"));
    const BoostFilter filter(text);
    const auto named = split(text, "=:+");
    Names cases;
    for (const auto& [name, is_enabled] : listed_boost_cases(output)) {
      if (has(named, name) || (is_enabled && filter.runs(name))) cases.push_back(name);
    }
    return cases;
  }

  std::optional<ProgramCall> call_for_cases(const Names& names, ProgramCall own) const override {
    own.drop_options({"-t", "--run_test", "-l", "--log_level", "-f", "--log_format", "-o",
                      "--output_format", "-k", "--log_sink", "--logger"});
    own.unset({"BOOST_TEST_RUN_FILTERS", "BOOST_TEST_LOGGER", "BOOST_TEST_LOG_FORMAT",
               "BOOST_TEST_LOG_SINK", "BOOST_TEST_OUTPUT_FORMAT"});
    own.arguments.insert(own.arguments.begin(),
                         {std::string(run_test_flag) + join(names, ":"), "--log_level=test_suite"});
    return own;
  }
};

}  // namespace

const TestFramework& boost_framework() {
  static const BoostTest framework;
  return framework;
}

}  // namespace overrun
