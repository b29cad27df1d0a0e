#pragma once

#include "pages/replay/case_table.hpp"
#include "widgets/labels.hpp"

class QMenu;
class QPushButton;

namespace overrun::ui {

/// One case kernel by kernel: alone, beside a twin, or beside itself in another build folder.
class ActivityCard : public QWidget {
  Q_OBJECT

 public:
  ActivityCard();
  void show_case(MeasuredSubjectPtr subject, const std::string& name);
  /// How its first twin compares. Empty if it has none that was measured.
  QString twin_text() const;

 private:
  void offer_pairs(QMenu* menu);
  void show_activities(const CasePair* pair);

  LineLabel* title_;
  QPushButton* compare_;
  TableOf<ActivityPair>* table_;
  QLabel* note_;
  MeasuredSubjectPtr subject_;
  const MeasuredCase* case_ = nullptr;
  std::vector<CasePair> pairs_;
};

}  // namespace overrun::ui
