#pragma once

#include "shell/page.hpp"
#include "widgets/labels.hpp"

#include <QFrame>

class QProgressBar;
class QPushButton;

namespace overrun::ui {

/// Back and forward, the filter of all pages, and the state of the sync.
class TopBar : public QFrame {
  Q_OBJECT

 public:
  explicit TopBar(const Context& context);

 private:
  void change_view(const View& view);
  void offer_dates(QMenu* menu);
  void ask_for_dates();
  void offer_chips(QMenu* menu);
  void ask_for_glob(const QString& title, const std::string& kind);
  void show_view();
  void show_work();

  Context context_;
  QPushButton* back_;
  QPushButton* forward_;
  QWidget* go_to_;
  QPushButton* dates_;
  QWidget* chips_;
  QPushButton* add_chip_;
  LineLabel* state_;
  QProgressBar* progress_;
  QPushButton* cancel_;
  QPushButton* sync_;
  Names shown_chips_;
};

}  // namespace overrun::ui
