#include "pages/failures/failures_page.hpp"

#include "pages/failures/failure_cells.hpp"
#include "pages/failures/failure_pane.hpp"
#include "pages/parts/failing_text.hpp"
#include "report/news.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {

FailuresPage::FailuresPage(const Context& context)
    : Page(PageId::failures, context),
      headline_(title_label("headline")),
      shelves_(new Chips({{"open_failures", ""},
                          {"timeout_failures", ""},
                          {"known_failures", ""},
                          {"other_failures", ""}})),
      groups_(new TableOf<const FailureGroup*>("groups", tr("Failures, by cause"),
                                               Table::Rows::two_lines)),
      pane_(new FailurePane(context, menu_button("snooze", tr("Sn&ooze"), [this](QMenu* menu) {
                              offer_snooze(menu, news_keys(**groups_->current_row()));
                            }))) {
  shelves_->chip(known)->setToolTip(tr("Linked to an issue, or snoozed"));
  shelves_->chip(other)->setToolTip(tr("Fixed, or only in a pull request"));
  auto* ranking = card({{row({{shelves_, 0}, {nullptr, 1}}), 0}, {groups_, 1}});
  set_content(column({{headline_, 0},
                      {splitter("failures", Qt::Horizontal, {{ranking, 40}, {pane_, 60}}), 1}}),
              groups_);
  pane_->hide();
  connect(&context_.navigator, &Navigator::about_to_move, this, [this] { selected_ = {}; });

  connect(shelves_, &Chips::changed, this, &FailuresPage::list);
  connect(&context_.marks, &ReadMarks::changed, this, &FailuresPage::list);
  connect(groups_, &Table::picked, this, [this] {
    const auto* current = groups_->current_row();
    pane_->show_group(session_, failures_, current != nullptr ? *current : nullptr);
    pane_->setVisible(current != nullptr);
  });
  connect(groups_, &Table::picked_by_user, this, [this] {
    const auto& lead = (*groups_->current_row())->lead();
    context_.navigator.note(selected_ = {id(), lead.test, lead.build});
  });
  connect(groups_, &Table::opened, this,
          [this] { pane_->findChild<QPushButton*>("to_history")->click(); });
}

void FailuresPage::load() {
  if (!failures_) headline_->setText(tr("Looking for failures…"));
  fetch([session = session_](const Observer& observer) { return session->failures(observer); },
        [this](std::shared_ptr<const Failures> failures) {
          if (!std::exchange(failures_, std::move(failures))) selected_ = {};
          list();
          if (std::exchange(listed_view_, session_->view) == session_->view) return;
          // Other results begin with the most pressing list that has any.
          selected_ = {};
          Shelf first = failures_->groups.empty() ? open : other;
          for (const auto& group : failures_->groups) first = std::min(first, shelf_of(group));
          shelves_->chip(first)->setChecked(true);
        });
}

FailuresPage::Shelf FailuresPage::shelf_of(const FailureGroup& group) const {
  if (group.is_known() || context_.marks.is_snoozed(news_keys(group))) return known;
  if (is_open_failure(group)) return open;
  return group.state() != FailureState::fixed && group.lead().pull_request.empty() ? timeouts
                                                                                   : other;
}

void FailuresPage::list() {
  if (!failures_) return;
  using Row = const FailureGroup*;
  std::vector<Row> rows;
  std::map<int, std::size_t> counts;
  std::vector<Row> without_an_issue;  // snoozed or not
  std::set<std::string> pull_requests;
  for (const auto& group : failures_->groups) {
    const auto shelf = shelf_of(group);
    ++counts[shelf];
    if (shelf == shelves_->chosen()) rows.push_back(&group);
    if (is_open_failure(group)) without_an_issue.push_back(&group);
    if (!group.lead().pull_request.empty() && group.state() != FailureState::fixed)
      pull_requests.insert(group.lead().pull_request);
  }
  const QStringList titles{tr("Open %1"), tr("Timeouts %1"), tr("Known %1"), tr("Other %1")};
  for (int shelf = open; shelf <= other; ++shelf)
    shelves_->chip(shelf)->setText(titles[shelf].arg(counts[shelf]));
  auto headline = failing_text(count_failing(without_an_issue));
  if (!headline.isEmpty() && counts[timeouts] > 0)
    headline = tr("%1, apart from timeouts").arg(headline);
  if (headline.isEmpty())
    headline = without_an_issue.empty() ? tr("No nightly failure is waiting for an issue")
                                        : tr("Jobs break");
  if (without_an_issue.empty() && counts[timeouts] > 0)
    headline = plural(counts[timeouts], tr("%n timeout, and no other failure is open"),
                      tr("%n timeouts, and no other failure is open"));
  if (!pull_requests.empty())
    headline = plural(pull_requests.size(), tr("%1. One pull request has failures, under Other"),
                      tr("%1. %n pull requests have failures, under Other"))
                   .arg(headline);
  if (failures_->groups.empty()) headline = tr("No test that ran has failed");
  headline_->setText(headline);
  groups_->set_empty_text(tr("There are none of these."));
  const auto name = [](Row group) {
    const auto& error = group->lead().signature.text;
    return Cell{.text = group_title(*group),
                .tip = qt(join(group->tests, "\n") + "\n" + error),
                .note = qt(one_line(error))};
  };
  const auto state = [](Row group) { return state_cell(group->origin()); };
  groups_->show_rows(
      std::move(rows),
      {{tr("Test and error"), ColumnKind::name, name}, {tr("State"), ColumnKind::pill, state}},
      failures_);
}

void FailuresPage::select(const Place& place) {
  // Once only, as the user may since have moved that failure to another list.
  if (!failures_ || job_.is_running() || place.test.empty() ||
      std::exchange(selected_, place) == place)
    return;
  for (const bool in_any_build : {false, true}) {
    const auto is_wanted = [&](const Failure& failure) {
      return failure.test == place.test && (in_any_build || failure.build == place.build);
    };
    for (const auto& group : failures_->groups) {
      if (std::ranges::none_of(group.failures, is_wanted)) continue;
      shelves_->chip(shelf_of(group))->setChecked(true);
      groups_->select_if([&](const FailureGroup* listed) { return listed == &group; });
      return pane_->select_member(place.test, place.build);
    }
  }
}

}  // namespace overrun::ui
