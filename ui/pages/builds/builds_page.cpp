#include "pages/builds/builds_page.hpp"

#include "model/configuration.hpp"
#include "report/failure_text.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"
#include "workspace/nights.hpp"

namespace overrun::ui {
namespace {

int count_of(const HeatMap::Tally& runs) {
  return runs.passed + runs.failed + runs.timed_out;
}

QString tally_text(const HeatMap::Tally& runs) {
  QStringList parts{QObject::tr("%1 passed").arg(runs.passed)};
  if (runs.failed > 0) parts.append(QObject::tr("%1 failed").arg(runs.failed));
  if (runs.timed_out > 0) parts.append(QObject::tr("%1 timed out").arg(runs.timed_out));
  return parts.join(", ");
}

QString delivery_text(const BuildNights::Night& night) {
  switch (night.state) {
    case NightState::ok: return {};
    case NightState::partial: return QObject::tr("Only some of its results are known.");
    case NightState::no_tests: return QObject::tr("It ran no tests.");
    case NightState::broken: return QObject::tr("It broke: %1.").arg(qt(night_note(night)));
    case NightState::missing:
      return QObject::tr("No results, although it was expected on %1.").arg(qt(night.site));
    case NightState::silent: return QObject::tr("No results.");
    case NightState::not_begun: break;
  }
  return QObject::tr("It had not begun to report.");
}

}  // namespace

BuildsPage::BuildsPage(const Context& context)
    : Page(PageId::builds, context),
      headline_(title_label("headline")),
      grid_(new TableOf<BuildRow>("builds", tr("Builds by night"), Table::Rows::compact)),
      night_title_(heading("", "night_title")),
      night_summary_(muted_label("night_summary")),
      packages_(new TableOf<PackageRow>("build_packages", tr("The build's packages"))),
      tests_(new TableOf<const HeatMap::Row*>("build_tests",
                                              tr("The build's failing and slowest tests"))) {
  auto* legend = muted_label("legend", tr("A number counts the tests that passed, ✕ those that "
                                          "failed, ▲ timeouts. ! the job broke, – no results."));
  auto* night = card({{row({{night_title_, 0}, {night_summary_, 1}}), 0},
                      {splitter("build", Qt::Horizontal, {{packages_, 42}, {tests_, 58}}), 1}});
  set_content(column({{headline_, 0},
                      {splitter("builds", Qt::Vertical,
                                {{card({{grid_, 1}, {legend, 0}}), 58}, {night, 42}}),
                       1}}),
              grid_);
  connect(grid_, &Table::picked, this, &BuildsPage::show_night);
  connect(grid_, &Table::picked_by_user, this, [this] {
    context_.navigator.note(
        {.page = id(), .build = grid_->current_row()->build, .night = current_night()});
  });
  connect(grid_, &Table::opened, this, [this] { tests_->setFocus(Qt::TabFocusReason); });
}

BuildsPage::Grid BuildsPage::read_grid(const Session& session, const Observer& observer) {
  Workspace workspace(session.options);
  const auto map = session.heat_map(observer);
  const auto deliveries = find_nights(workspace, session.filter);
  Grid grid{deliveries.empty() ? map->days : deliveries.front().days};
  for (const auto& delivered : deliveries) {
    auto& made = grid.rows.emplace_back(delivered.build);
    // The map has pull requests only under the name of their configuration.
    const auto tallies =
        configuration_of(delivered.build) == delivered.build
            ? map
            : std::make_shared<const HeatMap>(heat_map_of_build(
                  workspace, session.filter, delivered.build, map->days, observer));
    const auto place = static_cast<std::size_t>(
        std::ranges::find(tallies->builds, delivered.build) - tallies->builds.begin());
    for (auto day = grid.days.first; const auto& night : delivered.nights) {
      auto& cell = made.nights.emplace_back(night);
      if (place < tallies->builds.size() && map->days.contains(day))
        cell.runs = tallies->tallies[place][map->days.index_of(day)];
      day += Days(1);
    }
  }
  // Worst first: by the last night with results, and then by what happened last night.
  std::ranges::stable_sort(grid.rows, std::greater(), [](const BuildRow& each) {
    int not_passing = 0;
    for (const auto& night : each.nights) {
      if (count_of(night.runs) > 0) not_passing = night.runs.failed + night.runs.timed_out;
    }
    const auto& last = each.nights.back();
    return std::tuple(not_passing, last.delivery.state == NightState::broken,
                      count_of(last.runs) == 0);
  });
  return grid;
}

void BuildsPage::load() {
  fetch([session = session_](const Observer& observer) { return read_grid(*session, observer); },
        [this](Grid grid) { show_grid(std::move(grid)); });
}

Cell BuildsPage::night_cell(const Night& night) {
  constexpr double strength = 0.2;
  const auto& runs = night.runs;
  const auto state = night.delivery.state;
  if (state == NightState::not_begun) return {};
  if (count_of(runs) == 0) {
    const bool broke = state == NightState::broken;
    return {.text = delivery_text(night.delivery),
            .rank = -1,
            .tone = broke ? Tone::near_limit : Tone::muted,
            .note = broke ? "!" : "–",
            .share = broke ? strength : 0};
  }
  Cell cell{.text = (tally_text(runs) + ". " + delivery_text(night.delivery)).trimmed(),
            .rank = -(runs.failed + runs.timed_out),
            .share = strength};
  QStringList marks;
  if (runs.timed_out > 0) marks.append("▲" + QString::number(runs.timed_out));
  if (runs.failed > 0) marks.append("✕" + QString::number(runs.failed));
  cell.note = marks.isEmpty() ? QString::number(runs.passed) : marks.join(' ');
  cell.tone = runs.failed > 0 ? Tone::failure : Tone::passed;
  if (runs.timed_out > 0) cell.tone = Tone::timeout;
  if (state == NightState::broken) {
    cell.note.prepend("! ");
    if (marks.isEmpty()) cell.tone = Tone::near_limit;
  }
  return cell;
}

void BuildsPage::show_grid(Grid grid) {
  days_ = grid.days;
  std::size_t reported = 0;
  std::size_t troubled = 0;
  std::size_t broken = 0;
  for (const auto& each : grid.rows) {
    const auto& last = each.nights.back().runs;
    broken += static_cast<std::size_t>(each.nights.back().delivery.state == NightState::broken);
    reported += static_cast<std::size_t>(count_of(last) > 0);
    troubled += static_cast<std::size_t>(count_of(last) > last.passed);
  }
  const auto first = plural(grid.rows.size(), tr("%1 of %n build reported on %2"),
                            tr("%1 of %n builds reported on %2"))
                         .arg(QString::number(reported), night_label(days_.last));
  auto headline = reported > 0 ? tr("%1, and no test failed").arg(first) : first;
  if (troubled > 0)
    headline = tr("%1, and in %2 a test did not pass").arg(first, QString::number(troubled));
  if (broken > 0)
    headline = plural(broken, tr("%1. One job broke"), tr("%1. %n jobs broke")).arg(headline);
  headline_->setText(headline);

  std::vector<TableOf<BuildRow>::Column> columns{
      {tr("Build, by night from %1").arg(night_label(days_.first)), ColumnKind::name,
       [session = session_](const BuildRow& each) {
         return Cell{.text = session->short_build(each.build), .tip = qt(each.build)};
       }}};
  for (std::size_t night = 0; night < static_cast<std::size_t>(days_.length()); ++night) {
    const auto day = days_.first + Days(night);
    columns.push_back({day_of_month_label(day), ColumnKind::tile,
                       [night](const BuildRow& each) { return night_cell(each.nights[night]); },
                       date_label(day)});
  }
  grid_->show_rows(std::move(grid.rows), std::move(columns));
  if (!grid_->current() || std::exchange(shown_view_, session_->view) == session_->view) return;
  // It opens on the worst build's last night with results.
  const auto& nights = grid_->rows().front().nights;
  const auto last = std::find_if(nights.rbegin(), nights.rend(),
                                 [](const Night& night) { return count_of(night.runs) > 0; });
  grid_->select(0, last == nights.rend() ? days_.length() : static_cast<int>(nights.rend() - last));
}

void BuildsPage::select(const Place& place) {
  if (grid_->current_row() == nullptr || (place.build.empty() && !place.night)) return;
  const auto day = std::clamp(place.night.value_or(days_.last), days_.first, days_.last);
  const auto night = days_.index_of(day);
  const auto is_wanted = [&](const BuildRow& each) {
    return place.build.empty() ? count_of(each.nights[night].runs) > each.nights[night].runs.passed
                               : each.build == place.build;
  };
  if (day == current_night() && is_wanted(*grid_->current_row())) return;
  const int column = static_cast<int>(night) + 1;
  if (!grid_->select_if(is_wanted, column)) grid_->select(*grid_->current(), column);
}

Day BuildsPage::current_night() const {
  return grid_->current_column() == 0 ? days_.last
                                      : days_.first + Days(grid_->current_column() - 1);
}

void BuildsPage::show_night() {
  const auto* current = grid_->current_row();
  night_job_.abandon();
  if (current == nullptr) return;
  const auto day = current_night();
  const auto& night = current->nights[days_.index_of(day)];
  night_title_->setText(tr("%1 on %2").arg(session_->short_build(current->build), date_label(day)));
  auto summary = delivery_text(night.delivery);
  if (count_of(night.runs) > 0)
    summary = tr("%1 on %2, in %3 of test time. %4")
                  .arg(tally_text(night.runs), qt(night.delivery.site),
                       duration_label(night.runs.seconds), summary);
  night_summary_->setText(summary);
  packages_->set_empty_text(tr("No result is not a pass."));
  tests_->set_empty_text(tr("Choose a night with a number to see its tests."));
  night_job_.start(
      [session = session_, build = current->build, day](const Observer& observer) {
        Workspace workspace(session->options);
        return std::make_shared<const HeatMap>(
            heat_map_of_build(workspace, session->filter, build, {day, day}, observer));
      },
      [this, place = Place{PageId::test, "", configuration_of(current->build), "", day}](
          const std::shared_ptr<const HeatMap>& map) { list_night(map, place); });
}

void BuildsPage::list_night(const std::shared_ptr<const HeatMap>& map, const Place& place) {
  using Test = const HeatMap::Row*;
  std::map<std::string, HeatMap::Tally> by_package;
  double slowest = 1e-3;
  for (const auto& test : map->rows) {
    auto& runs = by_package[test.package];
    runs.seconds += test.nightly_seconds;
    ++(test.worst.status == Status::passed ? runs.passed : runs.failed);
    slowest = std::max<double>(slowest, test.worst.seconds);
  }
  std::vector<PackageRow> packages;
  for (const auto& [package, runs] : by_package) packages.push_back({package, runs});
  std::ranges::stable_sort(packages, std::greater(),
                           [](const PackageRow& each) { return each.runs.seconds; });
  const double most = packages.empty() ? 1 : std::max(packages.front().runs.seconds, 1e-3);
  packages_->show_rows(
      std::move(packages),
      {{tr("Package"), ColumnKind::name,
        [](const PackageRow& each) {
          return Cell{.text = qt(each.package),
                      .link = Place{.page = PageId::tests, .item = each.package}};
        }},
       {tr("Passed"), ColumnKind::number,
        [](const PackageRow& each) {
          return Cell{tr("%1 of %2").arg(each.runs.passed).arg(count_of(each.runs)),
                      -each.runs.failed, each.runs.failed > 0 ? Tone::failure : Tone::plain};
        }},
       {tr("Time"), ColumnKind::bar, [most](const PackageRow& each) {
          return Cell{.text = duration_label(each.runs.seconds),
                      .rank = each.runs.seconds,
                      .share = each.runs.seconds / most};
        }}});
  const auto name = [place](Test test) {
    return Cell{.text = qt(test->test),
                .link = Place{place.page, test->test, place.build, "", place.night}};
  };
  tests_->show_rows(
      pointers_to(map->rows),
      {{tr("Failing and slowest tests"), ColumnKind::name, name},
       {tr("Result"), ColumnKind::pill, [](Test test) { return status_cell(test->worst.status); }},
       {tr("Time"), ColumnKind::bar,
        [slowest](Test test) {
          const double seconds = std::max(test->worst.seconds, 0.0F);
          return Cell{.text = time_cell(test->worst.status, seconds).text,
                      .rank = seconds,
                      .share = seconds / slowest};
        }}},
      map);
}

}  // namespace overrun::ui
