#include "pages/test/test_page.hpp"

#include "charts/cases_chart.hpp"
#include "charts/history_chart.hpp"
#include "charts/stack_chart.hpp"
#include "frameworks/case_vocabulary.hpp"
#include "pages/parts/commit_links.hpp"
#include "pages/parts/output_card.hpp"
#include "pages/test/test_story.hpp"
#include "report/issue_text.hpp"
#include "timing/runs.hpp"
#include "widgets/names.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"
#include "workspace/run_context.hpp"

#include <QComboBox>
#include <QStackedWidget>

namespace overrun::ui {
namespace {

// The entries of the subject list that come before the cases.
constexpr int whole_test = 0;
constexpr int stacked_cases = 1;
constexpr int first_case = 2;

/// Null unless the test times out in that build, or soon will.
const Advice* pressing_advice(const Session& session, const std::string& test,
                              const std::string& build) {
  const auto* advice = session.advice_for(test, build);
  return advice != nullptr && advice->risk.level() >= Level::act ? advice : nullptr;
}

std::vector<QString> labels_of_cases(const std::vector<TestHistory>& cases,
                                     const DeclaredTypes& types) {
  std::set<TypedName> typed;
  for (const auto& each : cases) typed.insert({each.test});
  const CaseVocabulary vocabulary(Framework::none, typed, types);
  std::vector<CaseName> names;
  for (const auto& each : cases) names.push_back(vocabulary.split(each.test));
  const CaseLabels labels(names);
  std::vector<QString> texts;
  for (const auto& name : names) texts.push_back(labels.whole(name));
  return texts;
}

}  // namespace

TestPage::TestPage(const Context& context)
    : Page(PageId::test, context),
      title_(title_label("headline")),
      subject_(new QComboBox),
      charts_(new QStackedWidget),
      history_(new HistoryChart),
      stack_(new StackChart("stack", tr("Case times by night"), Drawing::Axis::Unit::seconds)),
      builds_(new TableOf<BuildRow>("test_builds", tr("The test's builds"))),
      run_title_(heading("", "run_title")),
      cases_(new CasesChart),
      cases_note_(plain_label("cases_note")),
      commits_(new CommitLinks(context.loader)),
      output_(new OutputCard(context)) {
  set_tone(cases_note_, Tone::muted);
  auto* top =
      splitter("test_top", Qt::Horizontal, {{make_history(), 60}, {card({{builds_, 1}}), 40}});
  auto* run = card({{run_title_, 0}, {cases_, 100}, {cases_note_, 1}, {commits_, 0}});
  auto* bottom = splitter("test_bottom", Qt::Horizontal, {{run, 38}, {output_, 62}});
  set_content(
      column({{make_header(), 0}, {splitter("test", Qt::Vertical, {{top, 48}, {bottom, 52}}), 1}}),
      builds_);

  connect(builds_, &Table::picked_by_user, this, [this] {
    move_to([build = builds_->current_row()->build](Place& place) {
      place.build = build;
      place.night.reset();
    });
  });
  connect(history_, &HistoryChart::run_picked, this, [this](const RunKey& key) {
    // The point may be a case's; the cards below show the test's run that holds it.
    const auto* picked = find_run(*story_->test(), key);
    picked_ = key;
    move_to([build = picked->submission->build, day = picked->day()](Place& place) {
      place.build = build;
      place.night = day;
    });
    if (picked_run() != nullptr && picked_run()->submission->build == story_->build)
      pick_run(picked_run());
  });
  connect(stack_, &ChartView::picked, this, [this](std::size_t night) {
    move_to([day = story_->history->days.first + Days(night)](Place& place) { place.night = day; });
  });
  connect(cases_, &ChartView::picked, this, [this](std::size_t bar) {
    move_to([name = cases_->bars()[bar].result.name](Place& place) { place.item = name; });
  });
  connect(output_, &OutputCard::run_read, this, &TestPage::show_cases);
}

QWidget* TestPage::make_header() {
  auto* tests = styled("quiet", button("to_all_tests", tr("Tests ›"), this, [this] {
                         context_.navigator.go({PageId::tests, shown_.test});
                       }));
  package_ =
      styled("quiet", button("to_package", "", this, [this] {
               context_.navigator.go({PageId::tests, shown_.test, "", package_of(shown_.test)});
             }));
  server_ = button("open_run", tr("Open on the server"), this,
                   [this] { open_address(output_->address()); });
  copy_issue_ = button("copy_issue", tr("Copy &issue"), this, [this] { copy_issue(); });
  auto* replay = button("replay_test", tr("Re&play"), this, [this] {
    context_.navigator.go({PageId::replay, shown_.test, shown_.build, shown_.item});
  });
  next_step_ = styled("primary", button("next_step", "", this, [this] {
                        const bool is_at_risk =
                            pressing_advice(*session_, shown_.test, story_->build) != nullptr;
                        context_.navigator.go({is_at_risk ? PageId::timeouts : PageId::failures,
                                               shown_.test, story_->build});
                      }));
  return row({{row({{tests, 0}, {package_, 0}}, 0), 0},
              {title_, 1},
              {server_, 0},
              {copy_issue_, 0},
              {replay, 0},
              {next_step_, 0}});
}

QWidget* TestPage::make_history() {
  subject_->setObjectName("subject");
  subject_->setAccessibleName(tr("What the chart shows"));
  subject_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  subject_->setMinimumContentsLength(22);
  connect(subject_, &QComboBox::activated, this, [this] {
    shown_.item = subject_->currentData().toString().toStdString();
    context_.navigator.note(shown_);
    show_chart();
  });
  all_nights_ = link_button("all_nights", tr("&All nights"), this, [this] {
    story_session_.reset();
    read_story(shown_);
  });
  all_nights_->setCheckable(true);
  auto* log = link_button("log_scale", tr("&Log scale"), this, [] {});
  log->setCheckable(true);
  connect(log, &QPushButton::toggled, history_, &HistoryChart::set_log_scale);
  charts_->addWidget(history_);
  charts_->addWidget(stack_);
  return card({{row({{heading(tr("Run time of")), 0},
                     {subject_, 0},
                     {nullptr, 1},
                     {all_nights_, 0},
                     {log, 0}}),
                0},
               {charts_, 1}});
}

void TestPage::forget() {
  history_->show_test({}, std::nullopt);
  release_later(std::exchange(story_, nullptr));
}

void TestPage::move_to(const std::function<void(Place&)>& change) {
  auto place = shown_;
  change(place);
  context_.navigator.note(place);
  select(place);
}

void TestPage::select(const Place& place) {
  const auto before = std::exchange(shown_, place);
  if (place == before) return;
  if (place.test != before.test || place.build != before.build || !story_) return read_story(place);
  if (job_.is_running() || story_->test() == nullptr) return;
  if (place.item != before.item) {
    subject_->setCurrentIndex(std::max(subject_->findData(qt(place.item)), whole_test));
    show_chart();
  }
  if (place.night != before.night &&
      (picked_run() == nullptr || picked_run()->day() != place.night))
    pick_run(
        run_to_show(*story_->test(), story_->build, place.night, session_->history().days.first));
}

void TestPage::read_story(const Place& place) {
  const auto known = story_ && story_session_.lock() == session_ ? story_->history : nullptr;
  if (!story_) title_->setText(qt(place.test));
  fetch(
      [session = session_, place, known, all_nights = all_nights_->isChecked()](const Observer&) {
        const bool is_same_test =
            known && !known->tests.empty() && known->tests.front().test == place.test;
        Story story{is_same_test ? known
                                 : released_later(std::make_shared<const History>(history_for_page(
                                       *session, place.test, all_nights, known.get()))),
                    place.build};
        if (story.test() == nullptr) return story;
        if (series_in(story.test(), story.build).empty())
          story.build = latest_runs(*story.test()).front()->submission->build;
        Workspace workspace(session->options);
        story.cases = cases_in_build(workspace, *story.test(), story.build);
        story.steps = step_marks(workspace, *story.test(), story.build);
        return story;
      },
      [this](Story story) { show_story(std::move(story)); });
}

void TestPage::show_story(Story story) {
  auto previous = std::exchange(story_, std::make_shared<const Story>(std::move(story)));
  story_session_ = session_;
  title_->setText(qt(shown_.test));
  package_->setText(literal(qt(shortened(package_of(shown_.test), 24))) + " ›");
  subject_->clear();
  subject_->addItem(tr("the whole test"), "");
  if (!story_->cases.empty()) subject_->addItem(tr("all cases, stacked"), "*");
  const auto labels = labels_of_cases(story_->cases, session_->policy.types);
  for (std::size_t i = 0; i < labels.size(); ++i)
    subject_->addItem(labels[i], qt(story_->cases[i].test));
  subject_->setCurrentIndex(std::max(subject_->findData(qt(shown_.item)), whole_test));
  list_builds();

  const auto* run = picked_run();
  if (story_->test() != nullptr && (run == nullptr || run->submission->build != story_->build ||
                                    (shown_.night && run->day() != shown_.night)))
    run = run_to_show(*story_->test(), story_->build, shown_.night, session_->history().days.first);
  picked_ = run != nullptr ? std::optional(run->key) : std::nullopt;
  show_chart();
  pick_run(run);
  release_later(std::move(previous));
}

const StoredRun* TestPage::picked_run() const {
  return picked_ && story_ && story_->test() != nullptr ? find_run(*story_->test(), *picked_)
                                                        : nullptr;
}

const Risk* TestPage::risk_in(const std::string& build) const {
  const auto& risks = session_->findings.risks;
  const auto found = std::ranges::find_if(
      risks, [&](const Risk* risk) { return risk->test == shown_.test && risk->build == build; });
  return found == risks.end() ? nullptr : *found;
}

void TestPage::list_builds() {
  const auto* test = story_->test();
  std::vector<BuildRow> rows;
  if (test != nullptr) {
    for (const auto* run : latest_runs(*test)) rows.push_back({run->submission->build, run});
  }
  std::map<std::string, std::optional<double>> near;
  for (const auto* risk : session_->findings.risks) {
    if (risk->test == shown_.test) near[risk->build] = session_->near_seconds(*risk);
  }
  const auto nights = [test, near, days = session_->history().days](const BuildRow& each) {
    return strip_cell(series_in(test, each.build), days,
                      near.contains(each.build) ? near.at(each.build) : std::nullopt);
  };
  builds_->set_empty_text(tr("No build that the filter selects has run this test."));
  builds_->show_rows(
      std::move(rows),
      {{tr("Build"), ColumnKind::name,
        [session = session_](const BuildRow& each) {
          return Cell{.text = session->short_build(each.build), .tip = qt(each.build)};
        }},
       {tr("Nights"), ColumnKind::strip, nights, strip_legend()},
       {tr("Latest"), ColumnKind::number,
        [](const BuildRow& each) { return time_cell(each.latest->status, each.latest->seconds); }}},
      story_);
  builds_->select_if([&](const BuildRow& each) { return each.build == story_->build; });
}

void TestPage::show_chart() {
  const int subject = subject_->currentIndex();
  charts_->setCurrentWidget(subject == stacked_cases ? static_cast<QWidget*>(stack_) : history_);
  if (subject == stacked_cases) return show_stack();
  HistoryChart::Content content{.build = story_->build,
                                .days = story_->history->days,
                                .label = [session = session_](const std::string& build) {
                                  return session->short_build(build);
                                }};
  if (subject >= first_case) {
    content.test = {story_, &story_->cases[static_cast<std::size_t>(subject - first_case)]};
  } else if (story_->test() != nullptr) {
    content.test = {story_, story_->test()};
    content.steps = story_->steps;
    if (const auto* risk = risk_in(story_->build)) content.limit = risk->limit.seconds;
  }
  history_->show_test(std::move(content), picked_);
}

/// The slowest cases each get a layer, and the others share one.
void TestPage::show_stack() {
  const auto days = story_->history->days;
  std::map<Day, RunKey> run_of_night;
  for (const auto* series : series_in(story_->test(), story_->build)) {
    for (const auto& run : series->runs) run_of_night[run.day()] = run.key;
  }
  std::vector<StackChart::Layer> layers;
  for (int entry = first_case; const auto& each : story_->cases) {
    auto& layer = layers.emplace_back(subject_->itemText(entry++), QList<qreal>(days.length()));
    for (const auto& series : each.series) {
      for (const auto& run : series.runs) {
        if (run.key == run_of_night[run.day()])
          layer.values[(run.day() - days.first).count()] += run.seconds.value_or(0);
      }
    }
  }
  std::ranges::stable_sort(layers, std::greater(), [](const StackChart::Layer& layer) {
    return std::ranges::max(layer.values);
  });
  StackChart::Layer others{tr("the other cases"), QList<qreal>(days.length()),
                           [] { return colour(Tone::muted); }};
  for (std::size_t i = 0; i < layers.size(); ++i) {
    layers[i].colour = [i] { return series_colour(i); };
    if (i >= series_colour_count)
      std::ranges::transform(layers[i].values, others.values, others.values.begin(), std::plus());
  }
  if (layers.size() > series_colour_count) {
    layers.resize(series_colour_count);
    layers.push_back(others);
  }
  stack_->show_layers(days, std::move(layers));
}

void TestPage::pick_run(const StoredRun* run) {
  picked_ = run != nullptr ? std::optional(run->key) : std::nullopt;
  history_->mark(picked_);
  commits_job_.abandon();
  commits_->hide();
  output_->show_run(session_, run, story_->test());
  const bool is_at_risk = pressing_advice(*session_, shown_.test, story_->build) != nullptr;
  const bool has_failed = run != nullptr && run->status == Status::failed;
  next_step_->setText(is_at_risk ? tr("Fix the &timeout") : tr("See the failur&e"));
  next_step_->setVisible(is_at_risk || has_failed);
  copy_issue_->setVisible(is_at_risk || has_failed);
  if (run == nullptr) return run_title_->clear();

  const auto title = run->seconds ? tr("%1 on %2: %3 after %4") : tr("%1 on %2: %3%4");
  run_title_->setText(title.arg(date_label(run->day()), qt(run->submission->site),
                                status_label(run->status).toLower(),
                                run->seconds ? seconds_label(*run->seconds) : ""));
  const auto* before = run_before(*run, *story_->test(), [](const StoredRun&) { return true; });
  if (before == nullptr) return;
  commits_job_.start(
      [options = session_->options, earlier = *before->submission,
       own = *run->submission](const Observer&) {
        Workspace workspace(options);
        return commits_between(workspace, earlier, own);
      },
      [this](const std::vector<Commit>& commits) {
        commits_->show_commits(tr("Commits since the run before:"), commits);
      });
}

void TestPage::show_cases(const RunDetails& details) {
  const auto* run = picked_run();
  const auto* risk = story_ ? risk_in(story_->build) : nullptr;
  const auto log = details.log.value_or(CaseLog{});
  cases_->show_run(log, run != nullptr ? run->seconds : std::nullopt,
                   risk != nullptr ? risk->limit.seconds : std::nullopt, session_->policy.types);
  server_->setVisible(output_->address().starts_with("http"));
  const auto unseen = static_cast<std::size_t>(
      std::max<std::ptrdiff_t>(log.announced.value_or(0) - std::ssize(log.cases), 0));
  QString note;
  if (unseen > 0)
    note = plural(unseen, tr("%n more case never started."), tr("%n more cases never started."));
  if (log.cases.empty())
    note = details.log ? tr("The output has no case times.")
                       : tr("Case times come from the output, which is not stored.");
  if (log.truncated) note = tr("CTest cut this output, so cases are missing.");
  cases_->setVisible(!log.cases.empty());
  cases_note_->setAlignment(log.cases.empty() ? Qt::AlignCenter : Qt::AlignLeft);
  cases_note_->setText(note);
  cases_note_->setVisible(run != nullptr && !note.isEmpty());
}

void TestPage::copy_issue() {
  issue_job_.start(
      [session = session_, test = shown_.test, build = story_->build](const Observer& observer) {
        if (const auto* advice = pressing_advice(*session, test, build)) return issue_text(*advice);
        for (const auto& group : session->failures(observer)->groups) {
          const auto is_this = [&](const Failure& failure) {
            return failure.test == test && failure.build == build;
          };
          if (std::ranges::any_of(group.failures, is_this)) return issue_text(group);
        }
        return std::string();
      },
      [this](const std::string& text) {
        if (text.empty()) return say(tr("That failure lies before the chosen dates."));
        copy_text(qt(text));
        say(tr("Copied an issue, as Markdown."));
      });
}

}  // namespace overrun::ui
