#pragma once

#include "frameworks/framework.hpp"

namespace overrun {

/// A test spec: alternatives between commas, each of names and `[tags]` that must all hold, or
/// behind a `~` must not. No log shows a case's tags, so they are taken to let it run.
class Catch2Filter final : public CaseFilter {
 public:
  /// Also takes the spec as either version prints it.
  explicit Catch2Filter(std::string_view text);

  bool runs(std::string_view name) const override;
  bool can_put_back(std::string_view name) const override;
  bool selects_only(std::string_view name) const override;
  Names selected() const override;
  Names excluded() const override;
  std::string text() const override;

  void exclude(std::string_view name) override;
  void put_back(std::string_view name) override;

  bool has_alternatives() const { return alternatives_.size() > 1; }

 private:
  struct Term {
    std::string text;  // a tag has its brackets
    bool is_tag = false;
    bool is_negated = false;

    bool lets_run(std::string_view name) const;
  };
  using Alternative = std::vector<Term>;

  static Term take_term(std::string_view& text);
  Names names_of_terms(bool negated) const;

  std::vector<Alternative> alternatives_;  // never none
};

}  // namespace overrun
