#include "pages/overview/overview_page.hpp"

#include "charts/stack_chart.hpp"
#include "pages/overview/news_cells.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"
#include "workspace/sample.hpp"

#include <QLayout>
#include <QMenu>
#include <QSettings>
#include "pages/parts/failing_text.hpp"

namespace overrun::ui {
namespace {

QString overview_headline(std::map<News::Kind, std::size_t> counts, const QString& failing,
                          const Findings& findings) {
  const auto timeouts = counts[News::Kind::timeout];
  const auto close = counts[News::Kind::near_limit];
  const auto with_failures = [&](const QString& text) {
    return failing.isEmpty() ? text : text + ". " + failing;
  };
  if (timeouts > 0) {
    const auto first =
        plural(timeouts, QObject::tr("%n test times out"), QObject::tr("%n tests time out"));
    if (close == 0) return with_failures(first);
    return with_failures(plural(close, QObject::tr("%1, and %n more is close"),
                                QObject::tr("%1, and %n more are close"))
                             .arg(first));
  }
  if (close > 0)
    return with_failures(plural(close, QObject::tr("%n test is close to its limit"),
                                QObject::tr("%n tests are close to their limit")));
  if (!failing.isEmpty()) return QObject::tr("No test times out. %1").arg(failing);
  if (const auto silent = counts[News::Kind::no_results]; silent > 0)
    return plural(silent, QObject::tr("%n build was missing or broken last night"),
                  QObject::tr("%n builds were missing or broken last night"));
  if (std::ranges::none_of(findings.risks, [](const Risk* risk) {
        return risk->limit.source < LimitSource::ctest_default;
      }))
    return QObject::tr("No test times out, and no time limit is known");
  return QObject::tr("No test that ran times out or is close to its limit");
}

}  // namespace

OverviewPage::OverviewPage(const Context& context)
    : Page(PageId::overview, context),
      headline_(title_label("headline")),
      sample_notice_(new Notice("sample_notice", Tone::accent)),
      trend_(
          new StackChart("trend", tr("Tests not passing, by night"), Drawing::Axis::Unit::count)),
      packages_(new TableOf<PackageTime>("package_times", tr("Where the test time goes"),
                                         Table::Rows::compact)),
      inbox_title_(heading("", "inbox_title")),
      show_hidden_(link_button("show_hidden", "", this, [this] { list_news(); })),
      news_(new TableOf<const News*>("news", tr("What needs you"))) {
  auto* charts = row({{card({{heading(tr("Tests not passing, by night")), 0}, {trend_, 1}}), 62},
                      {card({{heading(tr("Where the test time goes")), 0}, {packages_, 1}}), 38}});
  packages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  set_content(column({{headline_, 0},
                      {sample_notice_, 0},
                      {make_figures(), 0},
                      {splitter("overview", Qt::Vertical, {{charts, 36}, {make_inbox(), 64}}), 1}}),
              news_);

  connect(trend_, &ChartView::picked, this, [this](std::size_t night) {
    context_.navigator.go(
        {.page = PageId::builds, .night = trend_->x_axis().first_night + Days(night)});
  });
  connect(news_, &Table::picked_by_user, this, [this] {
    const auto& news = **news_->current_row();
    context_.navigator.note({id(), news.test, news.builds.front(), digest(news.keys.front())});
  });
  connect(&context_.marks, &ReadMarks::changed, this, &OverviewPage::list_news);
}

QWidget* OverviewPage::make_figures() {
  auto* figures = row({});
  using enum News::Kind;
  for (const auto& entry : {std::pair{timeout, "timing_out"},
                            {near_limit, "near_limit"},
                            {failure, "failing"},
                            {no_results, "without_results"},
                            {fixed, "fixed"}}) {
    auto* made = figures_[entry.first] = new FigureCard(entry.second);
    figures->layout()->addWidget(made);
    connect(made, &QPushButton::clicked, this, [this, kind = entry.first] {
      if (!inbox_) return;
      const auto first = std::ranges::find(inbox_->news, kind, &News::kind);
      if (first != inbox_->news.end()) context_.navigator.go(place_for(*first));
    });
  }
  return figures;
}

QWidget* OverviewPage::make_inbox() {
  show_hidden_->setCheckable(true);
  snooze_ = menu_button("snooze", tr("Sn&ooze"),
                        [this](QMenu* menu) { offer_snooze(menu, (*news_->current_row())->keys); });
  const auto mark_seen = [this] {
    if (news_->current_row() == nullptr) return;
    const int line = news_->currentIndex().row();
    context_.marks.mark_seen((*news_->current_row())->keys);
    news_->selectRow(std::min(line, news_->model()->rowCount() - 1));
  };
  seen_ = button("mark_seen", tr("&Seen"), this, mark_seen);
  add_action(news_, "mark_row_seen", tr("Mark as seen"), QKeySequence::Delete, mark_seen);
  all_seen_ = button("mark_all_seen", tr("Mark &all as seen"), this, [this] {
    Names keys;
    for (const auto* news : news_->rows())
      keys.insert(keys.end(), news->keys.begin(), news->keys.end());
    context_.marks.mark_seen(keys);
  });
  return card({{row({{inbox_title_, 0},
                     {show_hidden_, 0},
                     {nullptr, 1},
                     {snooze_, 0},
                     {seen_, 0},
                     {all_seen_, 0}}),
                0},
               {news_, 1}});
}

void OverviewPage::load() {
  sample_notice_->show_lines(session_->view.is_sample ? QStringList{qt(sample_notice)}
                                                      : QStringList());
  // Failures take longer, as they read all history.
  if (!inbox_ || inbox_->session->view != session_->view)
    show_inbox(
        {session_, nullptr, collect_news(session_->findings.advice, {}, {}, session_->follow_ups)});
  fetch(
      [session = session_](const Observer& observer) {
        const auto failures = session->failures(observer);
        return Inbox{session, failures,
                     collect_news(session->findings.advice, failures->groups, failures->nights,
                                  session->follow_ups)};
      },
      [this](Inbox inbox) { show_inbox(std::move(inbox)); });
  map_job_.start(
      [session = session_](const Observer& observer) { return session->heat_map(observer); },
      [this](const std::shared_ptr<const HeatMap>& map) {
        show_trend(*map);
        show_packages(*map);
      });
}

void OverviewPage::select(const Place& place) {
  news_->select_if([&](const News* news) {
    return place.item.empty() ? !place.test.empty() && news->test == place.test
                              : digest(news->keys.front()) == place.item;
  });
}

void OverviewPage::show_inbox(Inbox inbox) {
  inbox_ = std::make_shared<const Inbox>(std::move(inbox));
  if (inbox_->failures && session_->view.shows_all() && !context_.loader.transfer().is_running()) {
    Names keys;
    for (const auto& news : inbox_->news)
      keys.insert(keys.end(), news.keys.begin(), news.keys.end());
    context_.marks.keep_only(keys);
  }
  show_figures();
  list_news();
}

void OverviewPage::show_figures() {
  using enum News::Kind;
  std::map<News::Kind, std::size_t> counts;
  std::map<News::Kind, std::set<std::string>> builds;
  std::vector<const FailureGroup*> groups;
  std::size_t fresh = 0;
  std::size_t patched = 0;
  for (const auto& news : inbox_->news) {
    ++counts[news.kind];
    if (news.kind == near_limit) builds[near_limit].insert(news.builds.begin(), news.builds.end());
    if (news.kind == failure) groups.push_back(news.group);
    fresh += static_cast<std::size_t>(news.kind == failure &&
                                      news.group->state() == FailureState::fresh);
    patched += static_cast<std::size_t>(news.kind == fixed && news.group == nullptr);
  }
  for (const auto* advice : inbox_->session->findings.advice) {
    if (advice->risk.times_out()) builds[timeout].insert(advice->risk.build);
  }
  const auto& failures = inbox_->failures;
  const auto once_known = [&](std::size_t count) {
    return failures ? std::optional(count) : std::nullopt;
  };
  const auto in_builds = [&](News::Kind kind) {
    return counts[kind] == 0 ? tr("of the tests that ran")
                             : plural(builds[kind].size(), tr("in %n build"), tr("in %n builds"));
  };
  const auto failing = count_failing(groups);
  auto causes = plural(counts[failure], tr("%n group, %1 new"), tr("%n groups, %1 new")).arg(fresh);
  if (failing.lately > 0) causes = tr("%1 more failed lately").arg(failing.lately);
  figures_[timeout]->show_figure(tr("Timing out"), counts[timeout], Tone::timeout,
                                 in_builds(timeout));
  figures_[near_limit]->show_figure(tr("Near the limit"), counts[near_limit], Tone::near_limit,
                                    in_builds(near_limit));
  figures_[failure]->show_figure(tr("Failing"), once_known(failing.now), Tone::failure,
                                 counts[failure] > 0 ? causes : tr("without an issue"));
  figures_[no_results]->show_figure(
      tr("Builds missing or broken"), once_known(counts[no_results]), Tone::plain,
      failures ? tr("of %1 expected").arg(failures->nights.size()) : " ");
  figures_[fixed]->show_figure(
      tr("Fixed"), once_known(counts[fixed]), Tone::good,
      patched > 0 ? tr("%1 by your patch").arg(patched) : tr("in these nights"));
  headline_->setText(overview_headline(counts, failing_text(failing), inbox_->session->findings));
}

void OverviewPage::list_news() {
  if (!inbox_) return;
  auto rows = pointers_to(inbox_->news);
  const auto is_hidden = [this](const News* news) { return context_.marks.hides(news->keys); };
  const auto hidden = static_cast<std::size_t>(std::ranges::count_if(rows, is_hidden));
  const auto waiting = rows.size() - hidden;
  if (!show_hidden_->isChecked()) std::erase_if(rows, is_hidden);
  inbox_title_->setText(waiting == 0
                            ? tr("Inbox")
                            : plural(waiting, tr("%n thing needs you"), tr("%n things need you")));
  show_hidden_->setText(tr("%1 seen or snoozed").arg(hidden));
  show_hidden_->setVisible(hidden > 0);
  for (auto* each : {snooze_, seen_, all_seen_}) each->setEnabled(!rows.empty());
  news_->set_empty_text(
      inbox_->failures
          ? tr("Nothing is waiting. New timeouts, failures and missing builds will show here.")
          : tr("Looking for failures…"));
  const auto& session = *inbox_->session;
  news_->show_rows(
      std::move(rows),
      {{tr("State"), ColumnKind::pill, [](const News* news) { return kind_cell(*news); }},
       {tr("Test or build"), ColumnKind::name,
        [&session](const News* news) { return subject_cell(*news, session); }},
       {tr("What happened"), ColumnKind::text,
        [is_hidden](const News* news) {
          return Cell{.text = qt(one_line(news->text)),
                      .tone = is_hidden(news) ? Tone::muted : Tone::plain};
        }},
       {tr("Where"), ColumnKind::text,
        [&session](const News* news) { return where_cell(*news, session); }},
       {tr("Nights"), ColumnKind::strip,
        [&session, failures = inbox_->failures.get()](const News* news) {
          return nights_cell(*news, session, failures);
        },
        strip_legend()},
       {tr("Next"), ColumnKind::fixed, [](const News* news) { return action_cell(*news); }}},
      inbox_);
}

void OverviewPage::show_trend(const HeatMap& map) {
  const QList<qreal> none(map.days.length());
  StackChart::Layer failed{tr("failed"), none, [] { return colour(Tone::failure); }};
  StackChart::Layer timed_out{tr("timed out"), none, [] { return colour(Tone::timeout); }};
  for (const auto& test : map.rows) {
    for (qsizetype night = 0; const auto& tile : test.by_night) {
      if (tile.status == Status::failed) ++failed.values[night];
      if (tile.status == Status::timeout) ++timed_out.values[night];
      ++night;
    }
  }
  trend_->show_layers(map.days, {failed, timed_out});
  trend_->parentWidget()->setVisible(failed.values != none || timed_out.values != none);
  trend_->parentWidget()->parentWidget()->setVisible(!map.rows.empty());
}

void OverviewPage::show_packages(const HeatMap& map) {
  std::map<std::string, double> seconds;
  for (const auto& test : map.rows) seconds[test.package] += test.nightly_seconds;
  std::vector<PackageTime> rows;
  for (const auto& [package, sum] : seconds) rows.push_back({package, sum});
  std::ranges::stable_sort(rows, std::greater(), &PackageTime::seconds);
  const double most = rows.empty() ? 0 : rows.front().seconds;
  packages_->show_rows(
      std::move(rows),
      {{tr("Package"), ColumnKind::name,
        [](const PackageTime& each) {
          return Cell{.text = qt(each.package),
                      .link = Place{.page = PageId::tests, .item = each.package}};
        }},
       {tr("A night, in all builds"), ColumnKind::bar, [most](const PackageTime& each) {
          return Cell{.text = duration_label(each.seconds),
                      .rank = each.seconds,
                      .share = most > 0 ? each.seconds / most : 0};
        }}});
}

}  // namespace overrun::ui
