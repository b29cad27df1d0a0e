#pragma once

#include "frameworks/case_vocabulary.hpp"
#include "model/history.hpp"

#include <unordered_map>

namespace overrun {

/// The families and types of one program's cases, in all its builds.
///
/// A name such as `Suite/3.Case` gives its type by position. Where builds have other lists of
/// types, the positions move: one case then has several names, and one name several meanings.
class CaseCatalog {
 public:
  /// Knows no case, and splits each name by itself.
  CaseCatalog() = default;
  /// The runs must have their details.
  CaseCatalog(const std::vector<const Series*>& all_series, const DeclaredTypes& declared);

  /// Also takes what `spelt_out` gives.
  CaseName parts(const std::string& build, const std::string& name) const;
  /// Empty unless a log gives it apart from the name.
  std::string type_of(const std::string& build, const std::string& name) const;
  bool is_positional(const std::string& name) const { return vocabulary_.is_positional(name); }

  bool positions_move() const { return positions_move_; }
  /// Whether the name means one case in every build.
  bool is_fixed(const std::string& name) const { return !positions_move_ || !is_positional(name); }
  /// A name that means the case in every build: its own if that is fixed, or else with its type.
  /// If no log gives the type, it matches no case of another build.
  std::string spelt_out(const std::string& build, const std::string& name) const;
  /// What the build `to` calls a case of `from`. Empty if that is not known.
  std::optional<std::string> translate(const std::string& name, const std::string& from,
                                       const std::string& to) const;
  /// Whether a filter can take the name, which it cannot if that is spelt out.
  bool is_real_name(const std::string& name) const { return !spelt_out_parts_.contains(name); }

 private:
  using TypesByName = std::unordered_map<std::string, std::string>;

  void read(const Series& series);
  bool builds_disagree() const;
  void spell_out_positions();

  Framework framework_ = Framework::none;
  CaseVocabulary vocabulary_{Framework::none, {}, {}};
  std::map<std::string, TypesByName> types_by_build_;
  TypesByName types_;  // of any build
  /// How many cases the builds announce, by the filter that they ran with.
  std::map<std::string, std::set<int>> counts_;
  std::map<TypedName, CaseName> parts_;
  bool positions_move_ = false;
  std::map<std::string, CaseName> spelt_out_parts_;
  std::map<std::pair<std::string, std::string>, std::string> names_;  // by build and spelling
};

}  // namespace overrun
