#include "pages/replay/measure_pane.hpp"

#include "execute/stand_ins.hpp"
#include "frameworks/case_vocabulary.hpp"
#include "pages/parts/local_folder.hpp"
#include "pages/replay/activity_card.hpp"
#include "pages/replay/forecast_card.hpp"
#include "report/measure_text.hpp"
#include "report/timeline_json.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QMenu>
#include <ranges>

namespace overrun::ui {
namespace {

constexpr std::size_t tests_in_the_menu = 25;

MeasuredSubjectPtr read_subject(const Session& session, const Place& place, const Path& folder) {
  Workspace workspace(session.options);
  auto subject = std::make_shared<MeasuredSubject>();
  subject->test.test = place.test;
  if (!place.test.empty())
    subject->stored =
        stored_measurements(workspace, {.project = session.view.project, .test = place.test});
  std::error_code ignored;
  const auto canonical = std::filesystem::weakly_canonical(folder, ignored);
  const auto in_folder =
      std::ranges::find(subject->stored, canonical.string(), &MeasuredTest::folder);
  if (in_folder != subject->stored.end()) subject->test = *in_folder;
  subject->dashboard = dashboard_times(workspace, session.findings, place.test, place.build);
  subject->comparer = subject->view().comparer;

  std::vector<CaseName> names;
  for (const auto& measured : subject->test.cases) names.push_back(split_case_name(measured.name));
  for (const auto* times : {&subject->dashboard.finished, &subject->dashboard.cut}) {
    for (const auto& [name, seconds] : *times) names.push_back(split_case_name(name));
  }
  subject->labels = CaseLabels(names);
  return subject;
}

}  // namespace

MeasurePane::MeasurePane(const Context& context)
    : context_(context),
      headline_(title_label("replay_headline")),
      advice_(plain_label("replay_advice")),
      notes_(new Notice("measure_notes", Tone::near_limit)),
      test_(styled("link",
                   menu_button("measured_test", "", [this](QMenu* menu) { offer_tests(menu); }))),
      legend_(time_legend()),
      cases_(new CaseTable),
      activities_(new ActivityCard),
      forecast_(new ForecastCard),
      controls_(make_controls()) {
  set_tone(advice_, Tone::muted);
  test_->setAccessibleName(tr("The test, and the build that your folder resembles"));
  cases_->set_empty_text(tr("The test's cases show here once it has run."));
  auto* side = column({{forecast_, 0}, {make_next_steps(), 1}});
  fill(this,
       column(
           {{column({{headline_, 0}, {advice_, 0}}, gap / 2), 0},
            {notes_, 0},
            {splitter(
                 "measure", Qt::Vertical,
                 {{card({{row({{test_, 0}, {nullptr, 1}, {legend_, 0}}), 0}, {cases_, 1}}), 45},
                  {splitter("measure_case", Qt::Horizontal, {{activities_, 66}, {side, 34}}), 55}}),
             1}}));

  connect(cases_, &Table::picked, this, &MeasurePane::show_case);
  connect(cases_, &Table::picked_by_user, this,
          [this] { place_.item = cases_->current_row()->name; });
  connect(&worker_, &Job::running_changed, this, &MeasurePane::show_case);
  connect(&worker_, &Job::reported, advice_, &QLabel::setText);
  connect(&worker_, &Job::stored, this, &MeasurePane::load);
  for (auto* job : {&worker_, &reader_})
    connect(job, &Job::failed, this, [this](const QString& why) { notes_->show_lines({why}); });
}

QWidget* MeasurePane::make_controls() {
  folder_ = link_button("build_folder", "", this, [this] { choose_folder(); });
  run_ = styled("primary", button("run_measure", "", this, [this] {
                  if (worker_.is_running()) return worker_.cancel();
                  if (build_folder_of(*session_).isEmpty()) return choose_folder();
                  measure("");
                }));
  return row({{folder_, 0},
              {menu_button("measure_options", tr("&Options"),
                           [this](QMenu* menu) { offer_options(menu); }),
               0},
              {run_, 0}});
}

QWidget* MeasurePane::make_next_steps() {
  report_ = button("copy_owner_report", tr("Copy a report for the o&wner"), this, [this] {
    copy_text(qt(to_markdown(owner_report({subject_->view()}))));
    Q_EMIT context_.loader.message(tr("Copied the report, as Markdown."));
  });
  timeline_ = button("save_timeline", tr("&Save the timeline…"), this, [this] { save_timeline(); });
  timeline_->setToolTip(tr("Traces this case once more, for ui.perfetto.dev"));
  one_case_ = button("measure_case", tr("Run this cas&e"), this,
                     [this] { measure(cases_->current_row()->name); });
  benchmark_ = button("benchmark_case", "", this, [this] {
    Q_EMIT benchmark_wanted(
        {PageId::replay, place_.test, place_.build, cases_->current_row()->name});
  });
  return card({{heading(tr("Next")), 0},
               {row({{report_, 0}, {nullptr, 1}}), 0},
               {row({{one_case_, 0}, {timeline_, 0}, {nullptr, 1}}), 0},
               {row({{benchmark_, 0}, {nullptr, 1}}), 0},
               {nullptr, 1}});
}

void MeasurePane::offer_tests(QMenu* menu) {
  const auto go_to = [this](const std::string& test, const std::string& build) {
    context_.navigator.go({PageId::replay, test, build});
  };
  for (const auto* advice : session_->findings.advice | std::views::take(tests_in_the_menu)) {
    const auto& risk = advice->risk;
    menu->addAction(literal(qt(risk.test) + " · " + session_->short_build(risk.build)), this,
                    [go_to, test = risk.test, build = risk.build] { go_to(test, build); });
  }
  menu->addSeparator();
  menu->addAction(tr("&Another test…"), this, [this, go_to] {
    QStringList builds{qt(place_.build)};
    for (const auto& [name, info] : session_->findings.builds) builds.append(qt(name));
    builds.removeDuplicates();
    ask(this, tr("Measure another test"),
        {{tr("&Test"), {qt(place_.test)}}, {tr("The &build that your folder resembles"), builds}},
        [go_to](const Names& answers) { go_to(answers[0], answers[1]); });
  });
}

void MeasurePane::offer_options(QMenu* menu) {
  auto* tracing = menu->addAction(tr("&Find where the time goes (runs each case twice)"), this,
                                  [this](bool is_on) { traces_ = is_on; });
  tracing->setCheckable(true);
  tracing->setChecked(traces_);
  const auto budget = budget_seconds_ ? seconds_label(*budget_seconds_) : tr("the test's limit");
  menu->addAction(tr("&Stop a case after %1…").arg(budget), this, [this] {
    ask(this, tr("When to stop a case"),
        {{tr("After so many &seconds; empty for the test's limit")}}, [this](const Names& answers) {
          budget_seconds_ = parse_seconds(answers[0]);
          if (budget_seconds_ <= 0) budget_seconds_.reset();
        });
  });
  menu->addSeparator();
  menu->addAction(
          tr("For&get this test's measurements"), this,
          [this] {
            context_.loader.edit([filter = Filter{.project = session_->view.project,
                                                  .test = place_.test}](Workspace& workspace) {
              forget_measurements(workspace, filter);
              return tr("The forecast rests on the dashboard alone again.");
            });
          })
      ->setEnabled(subject_ && !subject_->stored.empty() && !worker_.is_running());
}

void MeasurePane::choose_folder() {
  if (choose_build_folder(this, *session_)) load();
}

void MeasurePane::show_session(SessionPtr session) {
  const bool is_other_project = session_ && session_->scope != session->scope;
  session_ = std::move(session);
  if (is_other_project) place_ = {};
  if (const auto& advice = session_->findings.advice; place_.test.empty() && !advice.empty())
    place_ = {PageId::replay, advice.front()->risk.test, advice.front()->risk.build};
  load();
}

void MeasurePane::show_place(const Place& place) {
  place_ = place;
  notes_->show_lines({});
  load();
}

void MeasurePane::load() {
  show_controls();
  reader_.start(
      [session = session_, place = place_, folder = build_folder_of(*session_).toStdString()](
          const Observer&) { return read_subject(*session, place, folder); },
      [this](MeasuredSubjectPtr subject) { show_subject(std::move(subject)); });
}

void MeasurePane::show_subject(MeasuredSubjectPtr subject) {
  subject_ = std::move(subject);
  test_->setText(place_.test.empty()
                     ? tr("Choose a test")
                     : literal(qt(place_.test) + " · " + session_->short_build(place_.build)));
  legend_->setVisible(std::ranges::any_of(subject_->test.cases, [](const MeasuredCase& measured) {
    return measured.breakdown.has_value();
  }));
  cases_->show_subject(subject_);
  const bool has_wanted_case =
      cases_->select_if([&](const MeasuredCase& measured) { return measured.name == place_.item; });
  if (!has_wanted_case && !cases_->rows().empty()) cases_->select(0);
  forecast_->show_advice(session_->advice_for(place_.test, place_.build),
                         !subject_->test.cases.empty() && !worker_.is_running());
  show_case();
}

void MeasurePane::show_case() {
  show_controls();
  if (!subject_) return;
  const auto* measured = cases_->current_row();
  activities_->show_case(subject_, measured != nullptr ? measured->name : "");
  if (worker_.is_running()) return headline_->setText(tr("Measuring in your build folder"));
  if (measured == nullptr || measured->status == LocalStatus::not_run) {
    headline_->setText(
        subject_->test.cases.empty() || measured == nullptr
            ? tr("See why this test is slow, on your own machine")
            : tr("%1 has not been measured").arg(subject_->label_of(measured->name)));
    return advice_->setText(
        tr("Overrun times each case in your build folder, starting with those that the dashboard "
           "never finished."));
  }
  headline_->setText(subject_->label_of(measured->name) + " " + qt(verdict_text(*measured)));
  QStringList sentences{qt(measured->detail), qt(help_text(*measured)), activities_->twin_text()};
  sentences.removeAll("");
  advice_->setText(sentences.join(' '));
}

void MeasurePane::show_controls() {
  if (!session_) return;
  const auto folder = build_folder_of(*session_);
  const bool is_measured = subject_ && !subject_->test.cases.empty();
  QStringList where{qt(Path(folder.toStdString()).filename().string())};
  if (is_measured && !subject_->test.gpu.empty()) where.append(qt(subject_->test.gpu));
  folder_->setText(literal(tr("%1 · change").arg(where.join(" · "))));
  folder_->setToolTip(tooltip(folder));
  folder_->setVisible(!folder.isEmpty());
  folder_->setEnabled(!worker_.is_running());
  run_->setText(is_measured ? tr("&Run again") : tr("&Run"));
  if (folder.isEmpty()) run_->setText(tr("Choose your build folde&r…"));
  if (worker_.is_running()) run_->setText(tr("Cance&l"));
  run_->setEnabled(worker_.is_running() || !place_.test.empty());

  const auto* measured = cases_->current_row();
  const bool can_run_case = measured != nullptr && !folder.isEmpty() && !worker_.is_running();
  report_->setEnabled(is_measured);
  one_case_->setEnabled(can_run_case);
  timeline_->setEnabled(can_run_case);
  const auto kernel = measured != nullptr ? kernel_for(measured->name) : std::nullopt;
  benchmark_->parentWidget()->setVisible(kernel.has_value());
  benchmark_->setText(tr("&Benchmark %1 alone").arg(qt(kernel.value_or(""))));
}

void MeasurePane::measure(const std::string& case_glob, const QString& timeline_file) {
  notes_->forget_closed();
  notes_->show_lines({});
  const MeasureRequest request{.project = session_->view.project,
                               .test_glob = place_.test,
                               .build = place_.build,
                               .limit = session_->settings.limit,
                               .options = {.case_glob = case_glob,
                                           .budget_seconds = budget_seconds_,
                                           .trace = traces_ || !timeline_file.isEmpty(),
                                           .keeps_timelines = !timeline_file.isEmpty()}};
  worker_.start(
      [request, options = session_->options, folder = build_folder_of(*session_).toStdString(),
       launcher = saved_launcher().toStdString(),
       file = timeline_file.toStdString()](const Observer& observer) {
        Workspace workspace(options);
        auto launched_request = request;
        launched_request.options.launcher = split_command(launcher);
        auto report =
            run_measure(workspace, BuildFolder(folder, "", observer), launched_request, observer);
        if (!file.empty() && !report.tests.empty() && !report.tests[0].run.timelines.empty())
          write_file(file, timeline_json(report.tests[0].run.timelines));
        return report;
      },
      [this](const MeasureReport& report) { finish(report); });
}

void MeasurePane::finish(const MeasureReport& report) {
  QStringList lines;
  for (const auto* texts : {&report.failures, &report.notes}) {
    for (const auto& text : *texts) lines.append(qt(text));
  }
  if (report.cancelled) lines.prepend(tr("Cancelled. The cases that had finished are kept."));
  notes_->show_lines(lines);
  context_.loader.refresh();  // for the forecast
}

void MeasurePane::save_timeline() {
  const auto name = cases_->current_row()->name;
  if (const auto file = dialogs().new_file(this, "timeline.json"); !file.isEmpty())
    measure(name, file);
}

}  // namespace overrun::ui
