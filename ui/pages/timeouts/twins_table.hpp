#pragma once

#include "shell/page.hpp"
#include "widgets/table.hpp"

namespace overrun::ui {

/// The twins of one family. Null where a type has no case.
struct TwinRow {
  QString label;
  std::vector<const CaseEstimate*> cases;
};

/// A test's cases with twins side by side. A ticked case is disabled.
class TwinsTable : public TableOf<TwinRow> {
  Q_OBJECT

 public:
  explicit TwinsTable(const Context& context);

  /// `advice` may be null.
  void show_advice(const SessionPtr& session, const Advice* advice);
  /// Follows the user's choice.
  void show_change(const Change& change);
  /// Null only if there are no rows.
  const CaseEstimate* current_case() const;
  void clear() override;

 private:
  Cell case_cell(const CaseEstimate* estimate, double longest) const;
  Cell cover_cell(const TwinRow& twins) const;
  void tick(const CaseEstimate& estimate, bool is_off);
  void add_case_actions();

  Context context_;
  const Advice* advice_ = nullptr;
  Change change_;
};

}  // namespace overrun::ui
