#include "pages/changes/trial_card.hpp"

#include "pages/parts/local_folder.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QPlainTextEdit>

namespace overrun::ui {
namespace {

std::vector<Change> changes_of_plan(const PatchPlan& plan) {
  std::vector<Change> changes;
  for (const auto& item : plan.items) changes.push_back(item.change);
  return changes;
}

Cell trial_result_cell(const TriedChange& change, const TriedTest& test) {
  const auto cell = [](Tone tone, const QString& text) {
    return Cell{marked(tone, text), {}, tone};
  };
  if (test.status == Status::timeout) return cell(Tone::timeout, QObject::tr("Still times out"));
  if (test.status == Status::failed) return cell(Tone::failure, QObject::tr("Fails"));
  if (test.status == Status::skipped) return cell(Tone::muted, QObject::tr("Skipped"));
  if (!change.trial.cases_lost.empty()) return cell(Tone::failure, QObject::tr("Loses cases"));
  if (!change.trial.cases_unmoved.empty()) return cell(Tone::failure, QObject::tr("No effect"));
  if (!change.absent_cases.empty()) return cell(Tone::near_limit, QObject::tr("Lacks cases"));
  if (change.scaled_seconds(test) > test.limit)
    return cell(Tone::near_limit, QObject::tr("Passes only here"));
  return cell(Tone::good, QObject::tr("Passes"));
}

QString trial_headline(const TrialReport& report) {
  const auto failed = static_cast<std::size_t>(
      std::ranges::count_if(report.tried, std::not_fn(&TriedChange::has_worked)));
  if (report.cancelled) return QObject::tr("The trial was cancelled");
  if (report.tried.empty()) return QObject::tr("Nothing could be tried");
  if (failed > 0)
    return plural(failed, QObject::tr("%n change was not seen to work"),
                  QObject::tr("%n changes were not seen to work"));
  if (std::ranges::any_of(report.tried, &TriedChange::would_time_out_there))
    return QObject::tr("It passes here, but the dashboard's machine is slower");
  return plural(report.tried.size(), QObject::tr("%n change was tried, and works"),
                QObject::tr("%n changes were tried, and work"));
}

}  // namespace

TrialCard::TrialCard()
    : headline_(heading("", "trial_headline")),
      folder_(link_button("trial_folder", "", this, [this] { Q_EMIT wants_another_folder(); })),
      table_(new TableOf<Row>("tried", tr("The tests that were tried"))),
      notes_(text_box("trial_notes", tr("What the trial shows"))) {
  notes_->setProperty("kind", "bare");
  fill(this,
       card({{row({{headline_, 1}, {folder_, 0}}), 0}, {row({{table_, 3}, {notes_, 2}}), 1}}));
  hide();
  connect(&job_, &Job::reported, headline_, &QLabel::setText);
  connect(&job_, &Job::failed, this,
          [this](const QString& why) { show_report({.failures = {why.toStdString()}}); });
}

void TrialCard::try_plan(const SessionPtr& session, const PatchPlan& plan) {
  if (build_folder_of(*session).isEmpty() && !choose_build_folder(this, *session)) return;
  const Path folder = build_folder_of(*session).toStdString();
  folder_->setText(
      literal(tr("in %1 · try in another folder").arg(qt(folder.filename().string()))));
  folder_->setToolTip(tooltip(qt(folder.string())));
  tried_ = changes_of_plan(plan);
  show_report({});
  headline_->setText(tr("Reading the build folder"));
  show();
  job_.start(
      [session, plan, folder, launcher = saved_launcher().toStdString()](const Observer& observer) {
        const BuildFolder build(folder, "", observer);
        auto with_checkout = plan;
        if (!plan.target.source) with_checkout.target.source = build.checkout();
        return try_patch(with_checkout, build, split_command(launcher), observer);
      },
      [this](const TrialReport& report) { show_report(report); });
}

void TrialCard::keep_only_for(const PatchPlan& plan) {
  const auto is_same = [](const Change& a, const Change& b) {
    return std::tie(a.project, a.build, a.test, a.remedy) ==
           std::tie(b.project, b.build, b.test, b.remedy);
  };
  if (!std::ranges::equal(tried_, changes_of_plan(plan), is_same)) {
    job_.abandon();
    hide();
  } else if (!job_.is_running()) {
    show_report(report_);  // a hidden page empties its tables
  }
}

void TrialCard::show_report(TrialReport report) {
  std::vector<Row> rows;
  auto lines = report.failures;
  for (const auto& tried : report.tried) {
    for (const auto& test : tried.trial.tests) rows.push_back({tried, test});
    lines.push_back(trial_text(tried));
  }
  std::ranges::copy(report.notes, std::back_inserter(lines));
  headline_->setText(trial_headline(report));
  notes_->setPlainText(qt(join(lines, "\n")));
  const auto forecast = [](const Row& row) {
    const auto expected = row.change.forecast_for(row.test);
    return expected ? time_cell(Status::passed, expected->seconds) : Cell();
  };
  const auto cases = [](const Row& row) {
    return row.test.cases_run ? Cell{QString::number(*row.test.cases_run), *row.test.cases_run}
                              : Cell();
  };
  table_->setVisible(!rows.empty());
  table_->show_rows(
      std::move(rows),
      {{tr("Test"), ColumnKind::name, [](const Row& row) { return Cell{qt(row.test.name)}; }},
       {tr("Here"), ColumnKind::number,
        [](const Row& row) { return time_cell(row.test.status, row.test.seconds); }},
       {tr("Forecast"), ColumnKind::number, forecast,
        tr("For the dashboard's build; of a split, its slowest part")},
       {tr("Cases"), ColumnKind::number, cases},
       {tr("Result"), ColumnKind::pill,
        [](const Row& row) { return trial_result_cell(row.change, row.test); }}});
  report_ = std::move(report);
}

}  // namespace overrun::ui
