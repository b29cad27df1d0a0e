#include "pages/tests/tests_page.hpp"

#include "widgets/names.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"

#include <QLineEdit>

#include <cmath>

namespace overrun::ui {
namespace {

bool has_result(const HeatMap::Tile& tile) {
  return tile.status != Status::skipped;
}

std::optional<double> seconds_of(const HeatMap::Tile& tile) {
  return tile.seconds >= 0 ? std::optional<double>(tile.seconds) : std::nullopt;
}

/// One hue, stronger for each tenfold time. A run that did not pass has a shape too.
Cell heat_cell(const HeatMap::Tile& tile, Place place) {
  constexpr double at_one_second = 0.25;
  constexpr double for_each_tenfold = 0.25;
  if (!has_result(tile))
    return {.text = QObject::tr("No result"), .tone = Tone::muted, .note = "–"};
  Cell cell{.text = status_label(tile.status) + ", " + seconds_label(std::max(tile.seconds, 0.0F)),
            .rank = tile.seconds,
            .link = std::move(place)};
  cell.tip = qt(cell.link->build) + "\n" + cell.text;
  if (tile.status == Status::passed) {
    cell.tone = Tone::passed;
    cell.share = std::clamp(
        at_one_second + for_each_tenfold * std::log10(std::max(tile.seconds, 0.1F)), 0.1, 1.0);
  } else {
    cell.tone = tone_of(tile.status);
    cell.note = marked(cell.tone, "").trimmed();
    cell.share = at_one_second;
  }
  return cell;
}

}  // namespace

TestsPage::TestsPage(const Context& context)
    : Page(PageId::tests, context),
      headline_(title_label("headline")),
      grouping_(new Chips({{"by_package", tr("&Packages")}, {"by_label", tr("&Labels")}})),
      groups_(new TableOf<Group>("test_groups", tr("Packages or labels"))),
      search_(new QLineEdit),
      layout_(new Chips({{"as_list", tr("L&ist")},
                         {"by_night", tr("Heat map by nigh&t")},
                         {"by_build", tr("By &build")}})),
      legend_(muted_label("legend", tr("Stronger is slower. ▲ timed out, ✕ failed, – no result. "
                                       "Return or a double click opens the run."))),
      tests_(new TableOf<Row>("tests", tr("Tests"), Table::Rows::compact)) {
  search_->setObjectName("find");
  search_->setAccessibleName(tr("Find a test"));
  search_->setPlaceholderText(tr("Find a test"));
  search_->setClearButtonEnabled(true);
  auto* groups = card({{row({{grouping_, 0}, {nullptr, 1}}), 0}, {groups_, 1}});
  auto* tests = card({{row({{search_, 1}, {layout_, 0}}), 0}, {tests_, 1}, {legend_, 0}});
  set_content(
      column({{headline_, 0}, {splitter("tests", Qt::Horizontal, {{groups, 26}, {tests, 74}}), 1}}),
      tests_);

  connect(grouping_, &Chips::changed, this, &TestsPage::list_groups);
  connect(groups_, &Table::picked, this, &TestsPage::list_tests);
  connect(search_, &QLineEdit::textChanged, this, &TestsPage::list_tests);
  connect(search_, &QLineEdit::returnPressed, this,
          [this] { tests_->setFocus(Qt::TabFocusReason); });
  connect(layout_, &Chips::changed, this, &TestsPage::list_tests);
  connect(groups_, &Table::picked_by_user, this,
          [this] { context_.navigator.note({.page = id(), .item = current_group()}); });
  connect(tests_, &Table::picked_by_user, this, [this] {
    context_.navigator.note({id(), (*tests_->current_row())->test, "", current_group()});
  });
}

void TestsPage::load() {
  fetch([session = session_](const Observer& observer) { return session->heat_map(observer); },
        [this](std::shared_ptr<const HeatMap> map) {
          map_ = std::move(map);
          list_groups();
        });
}

void TestsPage::select(const Place& place) {
  if (!place.item.empty()) {
    const auto is_named = [&](const Group& group) { return group.name == place.item; };
    if (!groups_->select_if(is_named) && grouping_->chosen() != 0) {
      grouping_->chip(0)->click();
      groups_->select_if(is_named);
    }
  }
  const auto is_wanted = [&](Row test) { return test->test == place.test; };
  if (place.test.empty() || tests_->select_if(is_wanted) || !map_ ||
      std::ranges::none_of(pointers_to(map_->rows), is_wanted))
    return;
  search_->clear();
  if (place.item.empty()) groups_->select(0);
  tests_->select_if(is_wanted);
}

Names TestsPage::groups_of(const HeatMap::Row& test) const {
  return grouping_->chosen() == 0 ? Names{test.package} : test.labels;
}

std::string TestsPage::current_group() const {
  return groups_->current_row() != nullptr ? groups_->current_row()->name : "";
}

void TestsPage::list_groups() {
  if (!map_) return;
  std::map<std::string, Group> by_name{{"", {}}};
  bool has_labels = false;
  for (const auto& test : map_->rows) {
    has_labels |= !test.labels.empty();
    auto names = groups_of(test);
    names.emplace_back();
    for (const auto& name : names) {
      auto& group = by_name.try_emplace(name, Group{name}).first->second;
      group.tests += 1;
      group.not_passing += static_cast<std::size_t>(test.latest != Status::passed);
    }
  }
  grouping_->chip(1)->setEnabled(has_labels || grouping_->chosen() == 1);
  const auto all = by_name[""];
  const auto tests = plural(all.tests, tr("%n test"), tr("%n tests"));
  headline_->setText(all.not_passing == 0
                         ? tr("%1, and each passed its latest run in every build").arg(tests)
                         : tr("%1, of which %2 did not pass their latest run in some build")
                               .arg(tests, QString::number(all.not_passing)));
  if (all.tests == 0) headline_->setText(tr("No test ran on these nights"));

  std::vector<Group> rows;
  for (const auto& [name, group] : by_name) rows.push_back(group);
  groups_->show_rows(std::move(rows),
                     {{tr("Name"), ColumnKind::name,
                       [](const Group& group) {
                         return Cell{group.name.empty() ? tr("All tests") : qt(group.name)};
                       }},
                      {"✕", ColumnKind::number,
                       [](const Group& group) {
                         return Cell{
                             group.not_passing > 0 ? QString::number(group.not_passing) : "",
                             group.not_passing, Tone::failure};
                       },
                       tr("Tests that did not pass their latest run in some build")},
                      {tr("Tests"), ColumnKind::number, [](const Group& group) {
                         return Cell{QString::number(group.tests), group.tests, Tone::muted};
                       }}});
}

void TestsPage::list_tests() {
  if (!map_ || groups_->current_row() == nullptr) return;
  const Search search(search_->text());
  const auto group = current_group();
  auto rows = pointers_to(map_->rows);
  std::erase_if(rows, [&](Row test) {
    return !search.finds({test->test}) || (!group.empty() && !has(groups_of(*test), group));
  });
  std::ranges::stable_sort(rows, std::greater(), [](Row test) { return mark_of(test->latest); });
  tests_->set_empty_text(group.empty()
                             ? tr("No test has those words in its name.")
                             : tr("No test of %1 has those words in its name.").arg(qt(group)));
  if (map_->rows.empty())
    tests_->set_empty_text(tr("The Builds page says what each job delivered."));
  legend_->setVisible(layout_->chosen() != list);
  tests_->show_rows(std::move(rows), layout_->chosen() == list ? list_columns() : map_columns(),
                    map_);
}

std::vector<TableOf<TestsPage::Row>::Column> TestsPage::list_columns() const {
  double most = 1e-3;
  for (const auto& test : map_->rows) most = std::max(most, test.nightly_seconds);
  const auto nights = [count =
                           static_cast<std::size_t>(strip_days(map_->days).length())](Row test) {
    std::vector<NightMark> marks;
    for (const auto& tile : std::span(test->by_night).last(count))
      marks.push_back(mark_of(tile.status));
    return strip_cell(std::move(marks));
  };
  return {{tr("Test"), ColumnKind::name, [](Row test) { return test_link(test->test); }},
          {tr("Latest"), ColumnKind::pill, [](Row test) { return status_cell(test->latest); },
           tr("The worst of its latest runs, one from each build")},
          {tr("Nights"), ColumnKind::strip, nights, strip_legend()},
          {tr("Worst run"), ColumnKind::number,
           [](Row test) { return time_cell(test->worst.status, seconds_of(test->worst)); },
           tr("A timeout, or else a failure, or else the slowest pass")},
          {tr("A night, in all builds"), ColumnKind::bar, [most](Row test) {
             return Cell{.text = duration_label(test->nightly_seconds),
                         .rank = test->nightly_seconds,
                         .share = test->nightly_seconds / most};
           }}};
}

std::vector<TableOf<TestsPage::Row>::Column> TestsPage::map_columns() const {
  const auto& map = *map_;
  std::vector<TableOf<Row>::Column> columns{
      {tr("Test"), ColumnKind::name, [](Row test) { return test_link(test->test); }}};
  if (layout_->chosen() == by_build) {
    for (std::size_t i = 0; i < map.builds.size(); ++i) {
      const auto cell = [&map, i](Row test) {
        return heat_cell(test->by_build[i], {PageId::test, test->test, map.builds[i]});
      };
      columns.push_back(
          {session_->short_build(map.builds[i]), ColumnKind::tile, cell, qt(map.builds[i])});
    }
    return columns;
  }
  for (auto day = map.days.first; day <= map.days.last; day += Days(1)) {
    const auto cell = [&map, day](Row test) {
      const auto& tile = test->by_night[map.days.index_of(day)];
      return heat_cell(tile, {PageId::test, test->test, map.builds[tile.build], "", day});
    };
    columns.push_back({day_of_month_label(day), ColumnKind::tile, cell, date_label(day)});
  }
  return columns;
}

}  // namespace overrun::ui
