#include "frameworks/teuchos/teuchos_framework.hpp"

#include "base/error.hpp"
#include "frameworks/teuchos/teuchos_log.hpp"
#include "frameworks/type_names.hpp"

#include <algorithm>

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
    if (!runs(name)) return;
    // The name is a C++ identifier, unless the log was made up.
    auto& safe = excluded_.emplace_back(name);
    std::ranges::replace_if(
        safe, [](char c) { return !is_word_char(c); }, '?');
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
  std::optional<CaseName> split_name(std::string_view name) const override {
    if (!name.ends_with("_UnitTest")) return std::nullopt;
    CaseName parts;
    parts.family = take_type_words(name, IntegerRoles::all_ordinals, parts);
    return parts;
  }

  std::string_view filter_flag() const override { return "--not-unit-test="; }

  std::unique_ptr<CaseFilter> read_filter(std::string_view text) const override {
    return std::make_unique<TeuchosFilter>(text);
  }

  std::optional<std::size_t> most_exclusions() const override { return 1; }

  std::optional<std::string> select_argument(std::string_view /*name*/) const override {
    // It takes the group and the test apart, and a name does not show where the group ends.
    return std::nullopt;
  }

  bool can_split() const override { return false; }

  std::string shard_settings(int /*count*/) const override { throw Error("Teuchos has no shards"); }
};

}  // namespace

const TestFramework& teuchos_framework() {
  static const Teuchos framework;
  return framework;
}

}  // namespace overrun
