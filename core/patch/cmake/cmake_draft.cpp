#include "patch/cmake/cmake_draft.hpp"

namespace overrun {

RulesFile& CmakeDraft::rules(const Checkout& checkout) {
  if (!rules_) rules_.emplace(checkout);
  return *rules_;
}

const BuildMatch& CmakeDraft::match(const std::string& build, const BuildInfos& builds,
                                    const Checkout& checkout) {
  if (!matches_.contains(build)) matches_[build] = match_build(build, builds, checkout);
  return matches_.at(build);
}

void CmakeDraft::keep_edits() {
  has_kept_edits_ |= is_edited();
  if (rules_) rules_->keep_edits();
}

void CmakeDraft::undo_edits() {
  if (rules_) rules_->undo_edits();
}

void CmakeDraft::save(Checkout& checkout) const {
  if (has_kept_edits_) checkout.write(std::string(rules_path), rules_->text());
}

}  // namespace overrun
