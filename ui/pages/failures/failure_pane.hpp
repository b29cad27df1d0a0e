#pragma once

#include "failures/failure_grid.hpp"
#include "shell/page.hpp"
#include "widgets/cards.hpp"
#include "widgets/table.hpp"

class QStackedWidget;

namespace overrun::ui {

class CommitLinks;
class OutputCard;

/// One failure: since when, where, and its output.
class FailurePane : public QWidget {
  Q_OBJECT

 public:
  /// `snooze` goes among its buttons.
  FailurePane(const Context& context, QPushButton* snooze);

  /// `group` may be null.
  void show_group(const SessionPtr& session, std::shared_ptr<const Failures> failures,
                  const FailureGroup* group);
  void select_member(const std::string& test, const std::string& build);

 private:
  void show_facts();
  void list_nights();
  void list_members();
  void show_night();
  void show_member();
  void explain_group();
  void link_issue();

  Context context_;
  SessionPtr session_;
  std::shared_ptr<const Failures> failures_;
  const FailureGroup* group_ = nullptr;
  LineLabel* title_;
  Pill* state_;
  QPushButton* issue_;
  QLabel* error_;
  QLabel* facts_;
  CommitLinks* commits_;
  Chips* tabs_;
  LineLabel* legend_;
  QStackedWidget* views_;
  TableOf<FailureNights>* nights_;
  TableOf<const Failure*>* members_;
  OutputCard* output_;
};

}  // namespace overrun::ui
