#pragma once

#include "report/owner_report.hpp"
#include "widgets/names.hpp"
#include "widgets/table.hpp"

namespace overrun::ui {

/// One test in the chosen build folder, as far as it has been measured.
struct MeasuredSubject {
  std::vector<MeasuredTest> stored;  // in every folder
  MeasuredTest test;                 // without cases if it has not been measured
  DashboardTimes dashboard;
  CaseLabels labels;
  std::optional<CaseComparer> comparer;

  /// It points into this.
  MeasuredView view() const;
  QString label_of(const std::string& name) const;
};
using MeasuredSubjectPtr = std::shared_ptr<const MeasuredSubject>;

/// The colours of the bars, with their meanings.
QWidget* time_legend();

/// Each case's time on the dashboard and here, and where it goes.
class CaseTable : public TableOf<MeasuredCase> {
 public:
  CaseTable();
  void show_subject(const MeasuredSubjectPtr& subject);
};

}  // namespace overrun::ui
