#include "pages/timeouts/case_card.hpp"

#include "report/advice_text.hpp"
#include "widgets/names.hpp"
#include "widgets/words.hpp"
#include "workspace/types.hpp"

#include <QPlainTextEdit>
#include <QStackedWidget>

#include <numeric>

namespace overrun::ui {
namespace {

Cell coverage_cell(const CoverageGrid::Cell& counts) {
  auto text = QString::number(counts.before);
  Tone tone = Tone::muted;
  if (counts.after != counts.before) {
    text += " → " + QString::number(counts.after);
    tone = counts.after < counts.before ? Tone::near_limit : Tone::good;
    if (counts.after == 0) tone = Tone::timeout;
  }
  if (counts.inferred) text = "(" + text + ")";
  return {text, counts.after, tone};
}

}  // namespace

CaseCard::CaseCard(const Context& context)
    : context_(context),
      tabs_(new Chips({{"show_twins", tr("&Cases")},
                       {"show_types", tr("Cost of each t&ype")},
                       {"show_coverage", tr("What runs &where")}})),
      views_(new QStackedWidget),
      twins_(new TwinsTable(context)),
      types_(new TableOf<TypeCost>("types", tr("What each type costs this build"))),
      coverage_(new TableOf<std::size_t>("coverage", tr("Cases of each family in each build"),
                                         Table::Rows::compact)),
      reason_(text_box("reason", tr("What is known"))),
      footnote_(muted_label("footnote")),
      replay_(button("replay_slow_case", tr("Re&play"), this,
                     [this] { twins_->findChild<QAction*>("replay_case")->trigger(); })),
      reset_(button("reset_choice", tr("R&eset to the advice"), this,
                    [this] { context_.choices.reset(*advice_); })) {
  reason_->setProperty("kind", "bare");
  for (auto* view : std::initializer_list<QWidget*>{twins_, types_, coverage_, reason_})
    views_->addWidget(view);
  fill(this, card({{row({{tabs_, 0}, {nullptr, 1}}), 0},
                   {views_, 1},
                   {row({{footnote_, 1}, {replay_, 0}, {reset_, 0}}), 0}}));
  connect(tabs_, &Chips::changed, this, &CaseCard::show_tab);
  connect(&job_, &Job::failed, types_, &Table::set_empty_text);
}

void CaseCard::show_advice(const SessionPtr& session, const Advice* advice) {
  session_ = advice != nullptr ? session : nullptr;
  advice_ = advice;
  job_.abandon();
  types_->clear();
  twins_->show_advice(session, advice);
  if (advice != nullptr) show_tab();
}

void CaseCard::show_change(const Change& change) {
  twins_->show_change(change);
  reset_->setEnabled(!context_.choices.follows_advice(*advice_));
  if (views_->currentIndex() == coverage) list_coverage();
}

void CaseCard::show_tab() {
  const bool has_cases = !twins_->rows().empty();
  const int tab = has_cases ? tabs_->chosen() : reason;
  views_->setCurrentIndex(tab);
  tabs_->setVisible(has_cases);
  replay_->setVisible(has_cases);
  const QStringList footnotes{tr("≈ never finished here, so it is estimated"),
                              tr("One night, in all tests of this build that have case times"),
                              tr("Cases before → after the patch; in brackets if inferred"), ""};
  footnote_->setText(footnotes[tab]);
  if (tab == types) list_types();
  if (tab == coverage) list_coverage();
  if (tab == reason) reason_->setPlainText(qt(reason_text(*advice_)));
}

void CaseCard::list_types() {
  types_->set_empty_text(tr("Reading the cases of this build…"));
  job_.start(
      [session = session_, build = advice_->risk.build](const Observer& observer) {
        Workspace workspace(session->options);
        for (auto& found : types_of_builds(workspace, session->findings.surveys.front(),
                                           {.build = build}, observer)) {
          if (found.build == build) return std::move(found.costs);
        }
        return std::vector<TypeCost>();
      },
      [this](std::vector<TypeCost> costs) {
        types_->set_empty_text(tr("No case of this build has a type in its name."));
        types_->show_rows(std::move(costs),
                          {{tr("Type"), ColumnKind::name,
                            [](const TypeCost& cost) { return Cell{qt(cost.type.name)}; }},
                           {tr("As"), ColumnKind::fixed,
                            [](const TypeCost& cost) {
                              return Cell{qt(name_of(cost.type.kind)), {}, Tone::muted};
                            }},
                           {tr("Cases"), ColumnKind::number,
                            [](const TypeCost& cost) {
                              return Cell{QString::number(cost.cases), cost.cases};
                            }},
                           {tr("A night"), ColumnKind::bar,
                            [](const TypeCost& cost) {
                              return Cell{.text = duration_label(cost.seconds),
                                          .rank = cost.seconds,
                                          .share = cost.share};
                            }},
                           {tr("CMake option"), ColumnKind::name,
                            [](const TypeCost& cost) { return Cell{qt(cost.option)}; }}});
      });
}

void CaseCard::list_coverage() {
  std::vector<Change> changes;
  for (const auto& item : context_.choices.plan(session_->findings).items)
    changes.push_back(item.change);
  const auto grid =
      std::make_shared<const CoverageGrid>(session_->findings.coverage(*advice_, changes));
  std::vector<TableOf<std::size_t>::Column> columns{
      {tr("Build"), ColumnKind::name, [grid, session = session_](std::size_t build) {
         return Cell{session->short_build(grid->builds[build])};
       }}};
  const auto prefix = shared_prefix(grid->families);
  for (std::size_t family = 0; family < grid->families.size(); ++family) {
    columns.push_back(
        {qt(grid->families[family].substr(prefix)), ColumnKind::number,
         [grid, family](std::size_t build) { return coverage_cell(grid->cells[family][build]); }});
  }
  std::vector<std::size_t> builds(grid->builds.size());
  std::iota(builds.begin(), builds.end(), 0);
  coverage_->show_rows(std::move(builds), std::move(columns));
}

}  // namespace overrun::ui
