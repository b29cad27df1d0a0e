#include "pages/replay/forecast_card.hpp"

#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {
namespace {

QString forecast_range_label(const Forecast& forecast) {
  return QObject::tr("%1 to %2")
      .arg(seconds_label(forecast.low).chopped(2), seconds_label(forecast.high));
}

std::size_t count_unfinished_cases(const ForecastModel& model) {
  const auto is_estimated = [](const CaseEstimate& estimate) {
    return !estimate.hidden && estimate.basis != TimeBasis::measured;
  };
  return static_cast<std::size_t>(std::ranges::count_if(model.cases, is_estimated) +
                                  model.unnamed_cases);
}

}  // namespace

ForecastCard::ForecastCard()
    : title_(heading("", "forecast_title")),
      why_(plain_label("forecast_why")),
      range_(title_label("forecast_range")),
      before_(muted_label("forecast_before")) {
  fill(this, card({{title_, 0}, {why_, 0}, {range_, 0}, {before_, 0}}));
}

void ForecastCard::show_advice(const Advice* advice, bool is_measured) {
  setVisible(advice != nullptr && advice->unchanged);
  if (advice == nullptr || !advice->unchanged) return;
  const auto& now = *advice->unchanged;
  const auto& before = advice->before_measuring;
  const bool is_corrected = advice->cases_from_folder > 0;
  range_->setText(forecast_range_label(now));
  before_->setVisible(is_corrected && before);
  if (before) before_->setText(tr("was %1").arg(forecast_range_label(*before)));
  if (is_corrected) {
    const bool is_tighter = before && now.high - now.low < before->high - before->low;
    title_->setText(is_tighter ? tr("The forecast is tighter now")
                               : tr("The forecast is corrected"));
    why_->setText(plural(advice->cases_from_folder,
                         tr("One case that never finished on the dashboard was measured here."),
                         tr("%n cases that never finished on the dashboard were measured here.")));
    return;
  }
  title_->setText(tr("The forecast for the next night"));
  const auto unfinished = count_unfinished_cases(*advice->model);
  if (unfinished == 0)
    return why_->setText(
        tr("The dashboard has a time for every case, so measuring will not change it."));
  auto why = plural(unfinished, tr("It has to guess one case that never finished."),
                    tr("It has to guess %n cases that never finished."));
  if (is_measured) why += " " + tr("To correct it, measure those, and a slow one that did finish.");
  why_->setText(why);
}

}  // namespace overrun::ui
