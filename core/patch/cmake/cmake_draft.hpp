#pragma once

#include "patch/cmake/build_match.hpp"
#include "patch/cmake/rules_file.hpp"

namespace overrun {

/// What style `cmake` carries from one item of a patch to the next, so that an item's cost does not
/// grow with those before it. The rules reach the checkout only with `save`.
class CmakeDraft {
 public:
  /// Reads them on first use, so that a broken file stops only a patch that needs it.
  RulesFile& rules(const Checkout& checkout);
  const BuildMatch& match(const std::string& build, const BuildInfos& builds,
                          const Checkout& checkout);

  bool is_edited() const { return rules_ && rules_->is_edited(); }
  void keep_edits();
  void undo_edits();
  void save(Checkout& checkout) const;

 private:
  std::optional<RulesFile> rules_;
  bool has_kept_edits_ = false;
  std::map<std::string, BuildMatch> matches_;
};

}  // namespace overrun
