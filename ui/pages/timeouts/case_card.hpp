#pragma once

#include "advice/coverage.hpp"
#include "advice/type_costs.hpp"
#include "pages/timeouts/twins_table.hpp"
#include "widgets/cards.hpp"

class QStackedWidget;

namespace overrun::ui {

/// Three views of a test's cases: its twins, what each type costs the build, and what runs where.
class CaseCard : public QWidget {
  Q_OBJECT

 public:
  explicit CaseCard(const Context& context);
  /// `advice` may be null.
  void show_advice(const SessionPtr& session, const Advice* advice);
  void show_change(const Change& change);

 private:
  enum Tab { twins, types, coverage, reason };

  void show_tab();
  void list_types();
  void list_coverage();

  Context context_;
  SessionPtr session_;
  const Advice* advice_ = nullptr;
  Chips* tabs_;
  QStackedWidget* views_;
  TwinsTable* twins_;
  TableOf<TypeCost>* types_;
  TableOf<std::size_t>* coverage_;
  QPlainTextEdit* reason_;
  LineLabel* footnote_;
  QPushButton* replay_;
  QPushButton* reset_;
  Job job_{this};
};

}  // namespace overrun::ui
