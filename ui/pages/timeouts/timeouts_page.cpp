#include "pages/timeouts/timeouts_page.hpp"

#include "pages/timeouts/advice_pane.hpp"
#include "pages/timeouts/advice_words.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {
namespace {

Cell worst_cell(const Risk& risk) {
  auto cell = time_cell(risk.worst().timeouts > 0 ? Status::timeout : Status::passed,
                        risk.worst().worst_seconds);
  if (risk.worst().timeouts == 0 && risk.level() == Level::act) cell.tone = Tone::near_limit;
  cell.rank = risk.share();
  return cell;
}

}  // namespace

TimeoutsPage::TimeoutsPage(const Context& context)
    : Page(PageId::timeouts, context),
      notes_(new Notice("notes", Tone::near_limit)),
      headline_(heading("", "headline")),
      review_(styled("primary", button("review", "", this,
                                       [this] { context_.navigator.switch_to(PageId::changes); }))),
      table_(new TableOf<const Advice*>("risks", tr("Tests at risk, with their builds"))),
      to_watch_(styled("quiet", button("to_watch", "", this, [this] { list(); }))),
      with_room_(styled("quiet", button("with_room", "", this, [this] { list(); }))),
      advice_(new AdvicePane(context)) {
  to_watch_->setCheckable(true);
  with_room_->setCheckable(true);
  table_->set_empty_text(tr("No test that ran times out or needs a fix for its time."));
  auto* ranking = card(
      {{row({{headline_, 1}, {review_, 0}}), 0}, {table_, 1}, {to_watch_, 0}, {with_room_, 0}});
  set_content(column({{notes_, 0},
                      {splitter("timeouts", Qt::Horizontal, {{ranking, 46}, {advice_, 54}}), 1}}),
              table_);

  connect(table_, &Table::picked, this, [this] {
    const auto* current = table_->current_row();
    advice_->show_advice(session_, current != nullptr ? *current : nullptr);
    advice_->setVisible(current != nullptr);
  });
  connect(table_, &Table::picked_by_user, this, [this] {
    const auto& risk = (*table_->current_row())->risk;
    context_.navigator.note({id(), risk.test, risk.build});
  });
  connect(table_, &Table::opened, this,
          [this] { advice_->findChild<QWidget*>("twins")->setFocus(Qt::TabFocusReason); });
  connect(table_, &Table::ticked, this, [this](std::size_t index, int /*column*/, bool is_on) {
    context_.choices.pick({table_->rows()[index]}, is_on);
  });
  connect(&context_.choices, &Choices::changed, this, &TimeoutsPage::show_choices);
}

QPushButton* TimeoutsPage::fold_of(const Advice& advice) const {
  if (only_puts_back(advice.change)) return with_room_;
  return advice.risk.level() >= Level::act || advice.change.is_edit() ? nullptr : to_watch_;
}

void TimeoutsPage::load() {
  QStringList notes;
  for (const auto& note : session_->findings.notes) notes.append(session_->with_short_builds(note));
  notes_->show_lines(notes);
  list();
}

void TimeoutsPage::list() {
  std::vector<const Advice*> rows;
  std::map<const QPushButton*, std::size_t> counts;
  for (const auto* advice : session_->findings.advice) {
    const auto* fold = fold_of(*advice);
    ++counts[fold];
    if (fold == nullptr || fold->isChecked()) rows.push_back(advice);
  }
  headline_->setText(counts[nullptr] == 0
                         ? tr("Nothing needs a fix")
                         : plural(counts[nullptr], tr("%n needs a fix"), tr("%n need a fix")));
  for (const auto& [fold, text] : {std::pair{to_watch_, tr("%1 more to watch")},
                                   {with_room_, tr("%1 with room to put cases back")}}) {
    fold->setText((fold->isChecked() ? "▾ " : "▸ ") + text.arg(counts[fold]));
    fold->setVisible(counts[fold] > 0);
  }
  const auto& session = *session_;
  const auto build_cell = [this, &session](const Advice* advice) {
    return Cell{.text = session.short_build(advice->risk.build),
                .tip = qt(advice->risk.build),
                .ticked = context_.choices.is_picked(*advice),
                .can_tick = context_.choices.change_for(*advice).is_edit()};
  };
  const auto nights = [&session](const Advice* advice) {
    std::vector<const Series*> series;
    for (const auto& site : advice->risk.sites) series.push_back(site.series);
    return strip_cell(series, session.history().days, session.near_seconds(advice->risk));
  };
  table_->show_rows(std::move(rows),
                    {{tr("Build"), ColumnKind::name, build_cell,
                      tr("Tick a build to put its fix into the patch")},
                     {tr("Nights"), ColumnKind::strip, nights, strip_legend()},
                     {tr("Worst"), ColumnKind::number,
                      [](const Advice* advice) { return worst_cell(advice->risk); }},
                     {tr("After"), ColumnKind::number,
                      [this](const Advice* advice) { return after_cell(*advice); },
                      tr("The next run, with the chosen fix")}},
                    session_, [](const Advice* advice) { return qt(advice->risk.test); });
  show_choices();
}

Cell TimeoutsPage::after_cell(const Advice& advice) const {
  const auto change = context_.choices.change_for(advice);
  const auto title = remedy_title(advice, change);
  if (change.as<DisableTest>() != nullptr) return {tr("off"), 0, Tone::muted, title};
  if (!change.is_edit() || !change.forecast || change.as<TimeCases>() != nullptr)
    return {"–", {}, Tone::muted, title};
  return {seconds_label(change.forecast->seconds), change.forecast->seconds,
          context_.choices.is_picked(advice) ? tone_after(advice, change) : Tone::muted, title};
}

void TimeoutsPage::show_choices() {
  if (!session_) return;
  const auto picked = context_.choices.count_picked(session_->findings);
  review_->setText(plural(picked, tr("&Review %n change"), tr("&Review %n changes")));
  review_->setEnabled(picked > 0);
  review_->setVisible(!table_->rows().empty());
  table_->refresh();
}

void TimeoutsPage::select(const Place& place) {
  const auto* wanted = session_->advice_for(place.test, place.build);
  if (wanted == nullptr || !wanted->is_listed()) {
    table_->select_if([&](const Advice* advice) { return advice->risk.test == place.test; });
    return;
  }
  if (auto* fold = fold_of(*wanted); fold != nullptr && !fold->isChecked()) fold->click();
  table_->select_if([&](const Advice* advice) { return advice == wanted; });
}

}  // namespace overrun::ui
