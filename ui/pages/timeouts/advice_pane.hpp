#pragma once

#include "shell/page.hpp"
#include "widgets/cards.hpp"

class QGridLayout;

namespace overrun::ui {

class CaseCard;
class ForecastChart;

/// The advice for one test in one build, and the user's choice among its remedies.
class AdvicePane : public QWidget {
  Q_OBJECT

 public:
  explicit AdvicePane(const Context& context);
  /// `advice` may be null.
  void show_advice(const SessionPtr& session, const Advice* advice);

 private:
  void show_offers(std::vector<Offer> offers);
  void show_choice();
  void show_forecast(const Change& change);
  void explain_advice();

  Context context_;
  SessionPtr session_;
  const Advice* advice_ = nullptr;
  std::vector<Offer> offers_;
  LineLabel* title_;
  Pill* risk_;
  QLabel* conclusion_;
  ForecastChart* chart_;
  QLabel* outlook_;
  QLabel* doubts_;
  QGridLayout* remedies_;
  std::vector<ChoiceCard*> cards_;
  CaseCard* cases_;
  Job job_{this};
};

}  // namespace overrun::ui
