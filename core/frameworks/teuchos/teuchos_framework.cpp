#include "frameworks/teuchos/teuchos_framework.hpp"

#include "frameworks/filter_text.hpp"
#include "frameworks/teuchos/teuchos_log.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

/// The value of --not-unit-test, which is one name.
class TeuchosFilter final : public CaseFilter {
 public:
  explicit TeuchosFilter(std::string_view text) : excluded_(split(text, " ")) {}

  bool runs(std::string_view name) const override { return !any_glob_matches(excluded_, name); }
  bool can_put_back(std::string_view name) const override { return has(excluded_, name); }
  bool selects_only(std::string_view /*name*/) const override { return false; }
  Names selected() const override { return {}; }
  Names excluded() const override { return excluded_; }
  std::string text() const override { return join(excluded_, " "); }

  void exclude(std::string_view name) override {
    // The name is a C++ identifier, unless the log was made up.
    if (runs(name)) excluded_.push_back(with_wildcards(name, ""));
  }

  void put_back(std::string_view name) override { std::erase(excluded_, name); }

 private:
  Names excluded_;  // more than one only in a filter that `most_exclusions` then refuses
};

class Teuchos final : public TestFramework {
 public:
  Framework id() const override { return Framework::teuchos; }
  std::string_view name() const override { return "Teuchos"; }

  std::optional<CaseLog> read_log(std::string_view output, bool /*truncated*/) const override {
    auto log = read_teuchos_log(output);
    if (log.framework == Framework::none) return std::nullopt;
    return log;
  }

  bool announces_cases() const override { return false; }

  std::optional<std::string_view> failing_case_output(std::string_view output) const override {
    const auto end = output.find("[FAILED]");
    if (end == std::string_view::npos) return std::nullopt;
    const auto begin = output.rfind("_UnitTest ...", end);
    if (begin == std::string_view::npos) return std::nullopt;
    return output.substr(begin, end - begin);
  }

  std::optional<std::size_t> find_case(std::string_view output,
                                       std::string_view name) const override {
    const auto at = output.find(fmt::format(". {} ...", name));
    if (at == std::string_view::npos) return std::nullopt;
    return at;
  }

  /// `Group_Case_UnitTest`, with the types among the words.
  std::optional<NameLayout> lay_out(std::string_view name) const override {
    if (!name.ends_with("_UnitTest")) return std::nullopt;
    return NameLayout{.words = std::string(name), .roles = IntegerRoles::all_ordinals};
  }

  std::string_view filter_flag() const override { return "--not-unit-test="; }

  std::unique_ptr<CaseFilter> read_filter(std::string_view text) const override {
    return std::make_unique<TeuchosFilter>(text);
  }

  std::optional<std::size_t> most_exclusions() const override { return 1; }

  std::optional<std::string> pattern_for(std::string_view name) const override {
    return with_wildcards(name, "");
  }

  /// It selects by group and test, and a name does not show where the group ends.
  bool can_split() const override { return false; }

  Names marks_in_programs() const override { return {"N7Teuchos12UnitTestBase"}; }

  ProgramCall listing_call(ProgramCall own) const override {
    own.append({"--no-op", "--show-test-details=TEST_NAMES"});
    return own;
  }

  Names read_listing(std::string_view output, const ProgramCall& /*own*/) const override {
    Names cases;
    if (!contains(output, "[Not Run]")) return cases;
    for (const auto& listed : read_teuchos_log(output).cases) cases.push_back(listed.name);
    return cases;
  }

  std::optional<ProgramCall> call_for_cases(const Names& /*names*/,
                                            ProgramCall /*own*/) const override {
    return std::nullopt;
  }

  /// One for each underscore at which the group may end.
  std::vector<ProgramCall> calls_for(const std::string& name, ProgramCall own) const override {
    own.drop_options({"--group", "--group-name", "--test", "--test-name"});
    const auto words = name.substr(0, name.rfind("_UnitTest"));
    std::vector<ProgramCall> calls;
    for (auto at = words.find('_'); at != std::string::npos; at = words.find('_', at + 1)) {
      calls.emplace_back(own).append({"--group-name=" + words.substr(0, at),
                                      "--test-name=" + words.substr(at + 1),
                                      "--show-test-details=TEST_NAMES"});
    }
    return calls;
  }
};

}  // namespace

const TestFramework& teuchos_framework() {
  static const Teuchos framework;
  return framework;
}

}  // namespace overrun
