#include "pages/explore/explore_page.hpp"
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <cmath>
#include "charts/history_chart.hpp"
#include "charts/stack_chart.hpp"
#include "widgets/grid.hpp"
#include "widgets/look.hpp"
#include "widgets/names.hpp"
#include "widgets/run_pane.hpp"
#include "widgets/widgets.hpp"

namespace overrun::ui {
namespace {

constexpr int nights_as_columns = 0;  // the first choice of columns

/// One hue, stronger for each tenfold time. Failures have a shape too.
Grid::Tile tile_of(const HeatMap::Tile& tile) {
  if (tile.seconds < 0) return {{}, "", "no result"};
  auto text = fmt::format("{}, {}", name_of(tile.status), seconds_text(tile.seconds));
  if (tile.status == Status::passed)
    return {faded(blue,
                  std::clamp(static_cast<int>(65 + 60 * std::log10(tile.seconds + 0.1F)), 20, 255)),
            "", std::move(text)};
  return {faded(tile.status == Status::timeout ? vermilion : purple, 200),
          tile.status == Status::timeout ? "▲" : "✕", std::move(text)};
}

/// The build's last run, up to `night` if there is one. Null if it has none.
const StoredRun* latest_run(const History& history, const std::string& build,
                            std::optional<Day> night) {
  const StoredRun* latest = nullptr;
  for (const auto& test : history.tests) {
    for (const auto& series : test.series) {
      if (series.build() != build) continue;
      for (const auto& run : series.runs) {
        if (night && run.day() > *night) continue;
        if (latest == nullptr || run.day() >= latest->day()) latest = &run;
      }
    }
  }
  return latest;
}

}  // namespace

ExplorePage::ExplorePage(QWidget* parent)
    : Page(parent),
      columns_(new QComboBox(this)),
      subject_(new QComboBox(this)),
      headline_(plain_label("map_headline", this)),
      title_(heading("explored", this)),
      grid_(new Grid("heat_map", "Heat map of tests", this)),
      history_(new HistoryChart("whole_history", this)),
      stack_(new StackChart(this)),
      run_(new RunPane(this)) {
  columns_->setObjectName("map_columns");
  columns_->addItems({"Nights", "Builds"});
  subject_->setObjectName("subject");
  subject_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* replay =
      button("replay_case", "Re&play", this, [this] { Q_EMIT page_wanted("replay", chosen_); });
  auto* map =
      column({{row({{label_for("Tests &by", columns_), 0}, {columns_, 0}, {headline_, 1}}), 0},
              {grid_, 1}});
  auto* charts =
      column({{title_, 0},
              {row({{label_for("S&how", subject_), 0}, {subject_, 1}, {replay, 0}}), 0},
              {splitter("explore_right", Qt::Vertical, {{history_, 55}, {stack_, 45}}), 1}});
  fill(this,
       splitter(
           "explore", Qt::Horizontal,
           {{splitter("explore_left", Qt::Vertical, {{map, 65}, {run_, 35}}), 52}, {charts, 48}}),
       6);
  setFocusProxy(grid_);
  connect(&job_, &Job::failed, headline_, &QLabel::setText);
  connect(columns_, &QComboBox::currentIndexChanged, this, &ExplorePage::list);
  connect(grid_, &Grid::picked, this, &ExplorePage::pick);
  connect(subject_, &QComboBox::activated, this, [this] {
    chosen_.case_name = subject_->currentIndex() > 0 ? subject_->currentText().toStdString() : "";
    show_history();
  });
  connect(history_, &HistoryChart::picked, this, &ExplorePage::show_run);
  connect(stack_, &StackChart::picked, this, &ExplorePage::show_run);
  connect(run_, &RunPane::output_wanted, this, &Page::output_wanted);
  connect(&details_job_, &Job::failed, this, &Page::message);
}

void ExplorePage::load() {
  const auto& surveys = session_->findings.surveys;
  const auto wanted = focus_ ? focus_->project : project_;
  const bool is_known = std::ranges::any_of(
      surveys, [&](const Survey& survey) { return survey.history.project == wanted; });
  project_ = is_known ? wanted : session_->main_project();
  if (project_.empty()) return;
  job_.start(
      [session = session_, project = project_](const Observer& observer) {
        Workspace workspace(session->options);
        return std::make_shared<const HeatMap>(
            heat_map(workspace, session->filter, project, observer));
      },
      [this](std::shared_ptr<const HeatMap> map) {
        map_ = std::move(map);
        details_are_current_ = false;
        list();
      });
}

void ExplorePage::list() {
  if (focus_ && focus_->project != project_ && !job_.is_running()) {
    load();
    if (focus_->project != project_) focus_.reset();
  }
  if (!map_ || job_.is_running()) return;
  rows_.clear();
  Names tests;
  const auto builds = search_.finds({join(map_->builds, " ")}) ? join(map_->builds, " ") : "";
  for (const auto& listed : map_->rows) {
    if (search_.finds({listed.test, project_, builds}) || (focus_ && focus_->test == listed.test))
      tests.push_back(rows_.emplace_back(&listed)->test);
  }
  headline_->setText(qt(rows_.empty() ? "Nothing matches the filter."
                                      : project_ + ". Stronger is slower; ▲ timeout, ✕ failed."));
  const bool by_night = columns_->currentIndex() == nights_as_columns;
  by_night_ = by_night;
  auto [names, titles] = day_columns(map_->days);
  if (!by_night) {
    names = titles = map_->builds;
    const auto shared = shared_prefix(names);
    for (auto& title : titles) title.erase(0, shared);
  }
  const auto wanted = std::exchange(focus_, std::nullopt);
  const auto place = std::ranges::find(tests, wanted.value_or(chosen_).test);
  const bool is_listed = place != tests.end();
  const auto index = !is_listed ? 0 : static_cast<std::size_t>(place - tests.begin());
  const auto last = names.size() - 1;
  grid_->show_tiles(std::move(tests), std::move(names), std::move(titles),
                    [map = map_, rows = rows_, by_night](std::size_t at, std::size_t column) {
                      return tile_of((by_night ? rows[at]->by_night : rows[at]->by_build)[column]);
                    });
  if (rows_.empty()) return clear_details();
  if (is_listed) focus_ = wanted;
  grid_->select(index, chosen_.test.empty() || wanted ? last : std::min(chosen_column_, last));
}

void ExplorePage::pick(std::size_t index, std::size_t column) {
  const auto& picked = *rows_[index];
  const auto& tile = (by_night_ ? picked.by_night : picked.by_build)[column];
  const auto wanted = std::exchange(focus_, std::nullopt);

  const auto& tile_with_result = tile.seconds < 0 ? picked.worst : tile;
  chosen_ = {picked.project, picked.test, map_->builds[tile_with_result.build], chosen_.case_name};
  if (wanted) {
    chosen_.build = wanted->build;
    chosen_.case_name = wanted->case_name;
  }
  chosen_column_ = column;
  details_job_.start(
      [session = session_, focus = chosen_,
       known = details_are_current_ ? details_.history : nullptr](const Observer&) {
        Workspace workspace(session->options);
        const bool same_test =
            known && !known->tests.empty() && known->tests.front().test == focus.test;
        Details details{
            same_test ? known
                      : std::make_shared<const History>(whole_history(
                            workspace, session->filter, focus.project, focus.test, known.get()))};
        for (const auto& test : details.history->tests) {
          details.cases = cases_in_build(workspace, test, focus.build);
          details.steps = step_marks(workspace, test, focus.build);
        }
        return details;
      },
      [this, night = by_night_ && !wanted ? std::optional(map_->days.first + Days(column))
                                          : std::nullopt](Details details) {
        show_details(std::move(details), night);
      });
}

void ExplorePage::show_details(Details details, std::optional<Day> night) {
  details_are_current_ = !chosen_.test.empty() && !job_.is_running();
  auto previous = std::make_shared<Details>(std::exchange(details_, std::move(details)));
  title_->setText(chosen_.test.empty() ? ""
                                       : qt(chosen_.test + " in " +
                                            session_->short_build(chosen_.project, chosen_.build)));
  subject_->clear();
  subject_->addItem("The whole test");
  for (const auto& history : details_.cases) subject_->addItem(qt(history.test));
  subject_->setCurrentIndex(std::max(subject_->findText(qt(chosen_.case_name)), 0));
  if (subject_->currentIndex() == 0) chosen_.case_name.clear();
  stack_->show_cases(details_.cases, chosen_.build, details_.history->days);
  show_history();
  show_run(latest_run(*details_.history, chosen_.build, night));
  release_later(std::move(previous));
}

void ExplorePage::clear_details() {
  chosen_ = {};
  details_job_.start([](const Observer&) { return Details{std::make_shared<const History>()}; },
                     [this](Details none) { show_details(std::move(none), std::nullopt); });
}

void ExplorePage::show_history() {
  const auto& whole = *details_.history;
  if (subject_->currentIndex() > 0)
    return history_->show_test(
        {&details_.cases[static_cast<std::size_t>(subject_->currentIndex() - 1)], chosen_.build,
         whole.days});
  const auto& risks = session_->findings.risks;
  const auto risk = std::ranges::find_if(risks, [&](const Risk* r) {
    return r->project == chosen_.project && r->test == chosen_.test && r->build == chosen_.build;
  });
  history_->show_test({whole.tests.empty() ? nullptr : &whole.tests.front(), chosen_.build,
                       whole.days, risk != risks.end() ? (*risk)->limit.seconds : std::nullopt,
                       details_.steps});
}

/// `run` may be a case's; the pane shows the test's run that holds it.
void ExplorePage::show_run(const StoredRun* run) {
  const auto& tests = details_.history->tests;
  const auto* whole =
      run != nullptr && !tests.empty() ? find_run(tests.front(), run->key) : nullptr;
  const auto* case_run = run != whole ? run : nullptr;
  history_->mark(subject_->currentIndex() == 0 ? whole : case_run);
  run_->show_run(session_, whole, std::nullopt);
}

}  // namespace overrun::ui
