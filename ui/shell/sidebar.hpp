#pragma once

#include "shell/page.hpp"
#include "widgets/labels.hpp"

#include <QFrame>

class QPushButton;

namespace overrun::ui {

/// The project picker, and the pages with their counts.
class Sidebar : public QFrame {
  Q_OBJECT

 public:
  /// The actions go into the two entries at its foot.
  Sidebar(const Context& context, const QList<QAction*>& settings, QAction* help);

 private:
  void offer_projects(QMenu* menu);
  void show_place();
  void show_session();
  void show_counts();

  Context context_;
  QPushButton* project_;
  std::map<PageId, QPushButton*> buttons_;
  std::map<PageId, Pill*> counts_;
  std::vector<Names> open_failures_;  // the keys of each
  Job job_{this};
};

}  // namespace overrun::ui
