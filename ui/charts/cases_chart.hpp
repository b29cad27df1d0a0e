#pragma once

#include "charts/chart_view.hpp"
#include "model/policy.hpp"
#include "model/run.hpp"

namespace overrun::ui {

/// A run's cases on a time line up to the limit. A target's id is its place in `bars`.
class CasesChart : public ChartView {
 public:
  struct Bar {
    CaseResult result;
    double start = 0;
    double seconds = 0;  // for the cut case, how long it had run
    QString label;
  };

  CasesChart();
  void show_run(const CaseLog& log, std::optional<double> total, std::optional<double> limit,
                const DeclaredTypes& types);
  const std::vector<Bar>& bars() const { return bars_; }

 protected:
  Drawing draw() const override;
  QString tip_of(std::size_t id) const override;

 private:
  /// The cut and failed cases and the slowest, as many as fit, in running order.
  std::vector<std::size_t> visible_bars(std::size_t most) const;

  std::vector<Bar> bars_;
  std::optional<double> limit_;
  double span_ = 1;
};

}  // namespace overrun::ui
