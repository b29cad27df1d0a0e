#include "pages/timeouts/advice_pane.hpp"

#include "charts/forecast_chart.hpp"
#include "pages/timeouts/advice_words.hpp"
#include "pages/timeouts/case_card.hpp"
#include "report/advice_text.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/words.hpp"
#include "workspace/patching.hpp"

#include <QGridLayout>

namespace overrun::ui {

AdvicePane::AdvicePane(const Context& context)
    : context_(context),
      title_(title_label("advice_title")),
      risk_(new Pill("risk")),
      conclusion_(plain_label("conclusion")),
      chart_(new ForecastChart),
      outlook_(plain_label("forecast")),
      doubts_(plain_label("doubts")),
      remedies_(new QGridLayout),
      cases_(new CaseCard(context)) {
  constexpr int most_remedies = 8;
  auto* history = link_button("to_history", tr("History and &log"), this, [this] {
    context_.navigator.go({PageId::test, advice_->risk.test, advice_->risk.build});
  });
  auto* why = link_button("how_we_know", tr("How we &know"), this, [this] { explain_advice(); });

  for (auto* note : {outlook_, doubts_}) note->setFont(small_font());
  set_tone(outlook_, Tone::muted);
  set_tone(doubts_, Tone::near_limit);

  auto* remedies = new QWidget;
  remedies->setLayout(remedies_);
  remedies_->setContentsMargins({});
  remedies_->setSpacing(2 * gap);
  for (std::size_t i = 0; i < most_remedies; ++i) {
    auto* made = cards_.emplace_back(new ChoiceCard(QString("remedy_%1").arg(i)));
    remedies_->addWidget(made, 0, static_cast<int>(i));
    connect(made, &QPushButton::clicked, this,
            [this, i] { context_.choices.choose(*advice_, offers_[i].change); });
  }
  fill(this, column({{column({{row({{title_, 1}, {history, 0}}), 0},
                              {row({{risk_, 0}, {nullptr, 1}, {why, 0}}), 0},
                              {conclusion_, 0}},
                             gap / 2),
                      0},
                     {card({{chart_, 0}, {outlook_, 0}, {doubts_, 0}}), 0},
                     {remedies, 0},
                     {cases_, 1}}));
  connect(&context_.choices, &Choices::changed, this, &AdvicePane::show_choice);
}

void AdvicePane::show_advice(const SessionPtr& session, const Advice* advice) {
  session_ = advice != nullptr ? session : nullptr;
  advice_ = advice;
  job_.abandon();
  cases_->show_advice(session, advice);
  if (advice == nullptr) return offers_.clear();
  title_->setText(qt(advice->risk.test));
  const auto badge = risk_badge(advice->risk);
  risk_->show_text(badge.text, badge.tone);
  conclusion_->setText(conclusion(*advice, session->short_build(advice->risk.build)));
  show_offers(advice->offers);
  // Which of them the checkout can express takes a search of its files.
  job_.start(
      [session, advice](const Observer&) {
        return planned_advice(
                   {session->findings.target, {{advice->change, advice}}, session->findings.builds})
            .front()
            .offers;
      },
      [this](std::vector<Offer> offers) { show_offers(std::move(offers)); });
}

void AdvicePane::show_offers(std::vector<Offer> offers) {
  constexpr std::size_t least_abreast = 2;
  constexpr std::size_t most_abreast = 4;

  offers_ = std::move(offers);
  const auto is_advised = [&](const Offer& offer) {
    return offer.change.remedy == advice_->change.remedy;
  };
  std::ranges::stable_partition(offers_, is_advised);
  // Those that cannot be written stay only while there is room in the first row.
  for (auto last = offers_.size(); last-- > 0 && offers_.size() > most_abreast;) {
    if (offers_[last].obstacle && !is_advised(offers_[last]))
      offers_.erase(offers_.begin() + static_cast<std::ptrdiff_t>(last));
  }
  offers_.resize(std::min(offers_.size(), cards_.size()));
  const auto abreast = offers_.size() <= most_abreast ? std::max(offers_.size(), least_abreast)
                                                      : (offers_.size() + 1) / 2;
  for (std::size_t i = 0; i < cards_.size(); ++i) {
    remedies_->setColumnStretch(static_cast<int>(i), i < abreast && i >= offers_.size()
                                                         ? cards_.front()->needed_width()
                                                         : 0);
    cards_[i]->setVisible(i < offers_.size());
    if (i >= offers_.size()) continue;
    const auto& offer = offers_[i];
    const auto badge = remedy_badge(*advice_, offer);
    remedies_->removeWidget(cards_[i]);
    remedies_->addWidget(cards_[i], static_cast<int>(i / abreast), static_cast<int>(i % abreast));
    cards_[i]->setEnabled(!offer.obstacle || is_advised(offer));
    cards_[i]->show_choice(remedy_title(*advice_, offer.change), remedy_detail(offer), badge.text,
                           badge.tone);
    const int column = static_cast<int>(i % abreast);
    remedies_->setColumnStretch(
        column, std::max(remedies_->columnStretch(column), cards_[i]->needed_width()));
    cards_[i]->setToolTip(tooltip(qt(offer.obstacle.value_or(offer_text(offer, *advice_)))));
  }
  show_choice();
}

void AdvicePane::show_choice() {
  if (advice_ == nullptr) return;
  const auto change = context_.choices.change_for(*advice_);
  for (std::size_t i = 0; i < offers_.size(); ++i)
    cards_[i]->setChecked(offers_[i].change.remedy == change.remedy);
  cases_->show_change(change);
  show_forecast(change);
}

void AdvicePane::show_forecast(const Change& change) {
  std::vector<ForecastChart::Bar> bars;
  if (advice_->unchanged) {
    const auto tone = tone_after(*advice_, advice_->change_to(NoEdit{}, advice_->unchanged));
    bars.push_back({tr("As it is"), *advice_->unchanged, tone});
    if (change.is_edit() && change.forecast && change.as<TimeCases>() == nullptr &&
        change.as<DisableTest>() == nullptr)
      bars.push_back({change.as<Split>() != nullptr ? tr("Slowest part") : tr("With this fix"),
                      *change.forecast, tone_after(*advice_, change)});
  }
  const auto* raised = change.as<RaiseLimit>();
  chart_->setVisible(!bars.empty());
  chart_->show_bars(bars, advice_->risk.limit.seconds.value_or(1),
                    raised != nullptr ? std::optional(raised->new_limit) : std::nullopt);
  outlook_->setText(qt(outlook_text(*advice_, change)));
  Names doubts;
  for (const auto doubt : advice_->with_choice(change).doubts())
    doubts.emplace_back(explanation_of(doubt));
  doubts_->setText(tr("● Unverified: %1.").arg(qt(join(doubts, "; "))));
  doubts_->setVisible(!doubts.empty());
}

void AdvicePane::explain_advice() {
  const auto labels = labels_for(*advice_);
  const CaseLabel label = [&](const std::string& name) {
    return labels.whole(advice_->parts_of(name)).toStdString();
  };
  QStringList others;
  for (const auto* other : advice_->alternatives())
    others.append(qt(offer_text(*other, *advice_, label)));
  explain(
      this, tr("How we know"),
      {{qt(advice_->risk.test + " · " + advice_->risk.build), qt(reason_text(*advice_, label))},
       {tr("The bars"), tr("Each is the median of the next run. Its whiskers hold 9 runs in 10.")},
       {tr("Other remedies"), others.join("\n\n")},
       {tr("Tests that time out on the same nights"), qt(join(advice_->times_out_with, "\n"))},
       {tr("The runs behind it"), "", advice_->links}});
}

}  // namespace overrun::ui
