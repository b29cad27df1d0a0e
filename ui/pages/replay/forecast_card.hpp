#pragma once

#include "advice/advice.hpp"
#include "widgets/labels.hpp"

namespace overrun::ui {

/// What measuring has done to a test's forecast.
class ForecastCard : public QWidget {
  Q_OBJECT

 public:
  ForecastCard();
  /// It is hidden without a forecast.
  void show_advice(const Advice* advice, bool is_measured);

 private:
  LineLabel* title_;
  QLabel* why_;
  LineLabel* range_;
  LineLabel* before_;
};

}  // namespace overrun::ui
