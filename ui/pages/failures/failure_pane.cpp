#include "pages/failures/failure_pane.hpp"

#include "pages/failures/failure_cells.hpp"
#include "pages/parts/commit_links.hpp"
#include "pages/parts/output_card.hpp"
#include "report/failure_text.hpp"
#include "report/issue_text.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"
#include "workspace/tracking.hpp"

#include <QStackedWidget>

namespace overrun::ui {
namespace {

/// Null for a null run.
const TestHistory* test_of_run(const Failures& failures, const StoredRun* run) {
  if (run == nullptr) return nullptr;
  const auto& tests = failures.windows.front().tests;
  const auto found = std::ranges::find(tests, run->key.test, [](const TestHistory& test) {
    return test.series.front().runs.front().key.test;
  });
  return found == tests.end() ? nullptr : &*found;
}

}  // namespace

FailurePane::FailurePane(const Context& context, QPushButton* snooze)
    : context_(context),
      title_(title_label("failure_title")),
      state_(new Pill("failure_state")),
      issue_(
          link_button("open_issue", "", this, [this] { open_address(group_->lead().issue->url); })),
      error_(plain_label("failure_error")),
      facts_(plain_label("failure_facts")),
      commits_(new CommitLinks(context.loader)),
      tabs_(new Chips({{"show_nights", tr("&Where and when")}, {"show_members", ""}})),
      legend_(muted_label("legend", tr("✕ ▲ this failure   ○ another   ■ passed   – no result"))),
      views_(new QStackedWidget),
      nights_(new TableOf<FailureNights>("failure_nights", tr("This failure by build and night"),
                                         Table::Rows::compact)),
      members_(
          new TableOf<const Failure*>("members", tr("The tests and builds with this failure"))),
      output_(new OutputCard(context)) {
  error_->setFont(fixed_font());
  auto* copy = styled("primary", button("copy_issue", tr("Copy &issue"), this, [this] {
                        copy_text(qt(issue_text(*group_)));
                        Q_EMIT context_.loader.message(tr("Copied an issue, as Markdown."));
                      }));
  auto* link = button("link_issue", tr("&Link…"), this, [this] { link_issue(); });
  link->setToolTip(tr("Link this failure to an issue in your tracker"));
  auto* why = link_button("how_we_know", tr("How we &know"), this, [this] { explain_group(); });
  auto* history = link_button("to_history", tr("Test's histor&y"), this, [this] {
    const auto& member = **members_->current_row();
    context_.navigator.go({member.test.empty() ? PageId::builds : PageId::test, member.test,
                           member.build, "", member.last_bad->day});
  });
  views_->addWidget(nights_);
  views_->addWidget(members_);
  auto* where = card({{row({{tabs_, 0}, {nullptr, 1}, {legend_, 0}}), 0}, {views_, 1}});
  fill(this,
       column(
           {{row({{title_, 0}, {state_, 0}, {issue_, 0}, {nullptr, 1}}), 0},
            {card({{error_, 0},
                   {facts_, 0},
                   {commits_, 0},
                   {row({{why, 0}, {history, 0}, {nullptr, 1}, {snooze, 0}, {link, 0}, {copy, 0}}),
                    0}}),
             0},
            {splitter("failure", Qt::Vertical, {{where, 52}, {output_, 48}}), 1}}));

  connect(tabs_, &Chips::changed, this, [this](int tab) {
    views_->setCurrentIndex(tab);
    legend_->setVisible(tab == 0);
  });
  connect(members_, &Table::picked, this, &FailurePane::show_member);
  connect(members_, &Table::picked_by_user, this, [this] {
    const auto& member = **members_->current_row();
    context_.navigator.note({PageId::failures, member.test, member.build});
  });
  connect(nights_, &Table::picked_by_user, this, &FailurePane::show_night);
}

void FailurePane::show_group(const SessionPtr& session, std::shared_ptr<const Failures> failures,
                             const FailureGroup* group) {
  session_ = group != nullptr ? session : nullptr;
  failures_ = group != nullptr ? std::move(failures) : nullptr;
  group_ = group;
  if (group == nullptr) {
    nights_->clear();
    return members_->clear();
  }
  title_->setText(group_title(*group));
  const auto state = state_cell(group->origin());
  state_->show_text(state.text, state.tone);
  const auto& issue = group->lead().issue;
  issue_->setVisible(issue.has_value());
  if (issue) {
    issue_->setText(literal(qt(shortened(issue->label, 24))));
    issue_->setToolTip(tooltip(qt(issue->url + "\n" + issue->note)));
  }
  tabs_->chip(1)->setText(
      plural(group->failures.size(), tr("%n &test and build"), tr("%n &tests and builds")));
  show_facts();
  list_nights();
  list_members();
  // The grid has nightly runs alone, so it would show a pull request's failure as passing.
  const bool has_grid = !nights_->rows().empty() && group->origin().pull_request.empty();
  if (has_grid != tabs_->chip(0)->isEnabled()) tabs_->chip(has_grid ? 0 : 1)->setChecked(true);
  tabs_->chip(0)->setEnabled(has_grid);
}

void FailurePane::show_facts() {
  constexpr std::size_t longest_error = 200;
  constexpr std::size_t most_builds_named = 2;
  const auto& origin = group_->origin();
  error_->setText(qt(shortened(one_line(group_->lead().signature.text), longest_error)));
  QStringList facts;
  if (origin.last_good != nullptr) {
    facts.append(tr("It began on %1; the last pass was on %2.")
                     .arg(date_label(origin.first_bad->day), night_label(origin.last_good->day)));
  } else {
    facts.append(tr("It was first seen on %1; no earlier pass is known.")
                     .arg(date_label(origin.first_bad->day)));
  }
  if (group_->state() != FailureState::fresh && group_->state() != FailureState::persistent)
    facts.append(qt(evidence_text(origin)));
  if (const auto fresh = std::ranges::count(group_->failures, FailureState::fresh, &Failure::state);
      fresh > 0 && group_->state() != FailureState::fresh)
    facts.append(tr("It is new in %1 of its %2 places.").arg(fresh).arg(group_->failures.size()));
  if (!origin.pull_request.empty())
    facts.append(tr("It is in pull request %1.").arg(qt(origin.pull_request)));
  if (!group_->separated_by.empty())
    facts.append(tr("It fails only where %1.").arg(qt(separation_text(group_->separated_by))));
  Names silent;
  for (const auto& build : group_->without_result)
    silent.push_back(session_->short_build(build).toStdString());
  if (!silent.empty())
    facts.append(tr("There is no result from %1.").arg(list_label(silent, most_builds_named)));
  facts_->setText(facts.join(' '));
  commits_->show_commits(tr("Commits since the last pass:"), origin.commits);
}

void FailurePane::list_nights() {
  const auto& window = failures_->windows.front();
  std::vector<TableOf<FailureNights>::Column> columns{
      {tr("Build, by night from %1").arg(night_label(window.days.first)), ColumnKind::name,
       [session = session_](const FailureNights& each) {
         const auto site = each.site.empty() ? "" : tr(" on %1").arg(qt(each.site));
         return Cell{.text = session->short_build(each.build) + site, .tip = qt(each.build) + site};
       }}};
  for (std::size_t night = 0; night < static_cast<std::size_t>(window.days.length()); ++night) {
    const auto day = window.days.first + Days(night);
    const auto cell = [failures = failures_.get(), night, day](const FailureNights& each) {
      auto tile = failure_tile(each.nights[night]);
      if (const auto* test = test_of_run(*failures, each.nights[night].run))
        tile.link = {PageId::test, test->test, each.build, "", day};
      return tile;
    };
    columns.push_back({day_of_month_label(day), ColumnKind::tile, cell, date_label(day)});
  }
  nights_->show_rows(failure_grid(*group_, window), std::move(columns), failures_);
}

void FailurePane::list_members() {
  using Member = const Failure*;
  const auto day_cell = [](const StoredSubmission* night) {
    return night != nullptr ? Cell{night_label(night->day), epoch_days(night->day)} : Cell();
  };
  const auto build_cell = [session = session_](Member member) {
    auto name = session->short_build(member->build);
    if (!member->pull_request.empty()) name = tr("%1, PR %2").arg(name, qt(member->pull_request));
    return Cell{.text = name,
                .tip = tr("%1 on %2").arg(qt(member->build), qt(join(member->sites, ", ")))};
  };
  members_->show_rows(
      pointers_to(group_->failures),
      {{tr("Test"), ColumnKind::name,
        [](Member member) {
          return member->test.empty() ? Cell() : test_link(member->test, member->build);
        }},
       {tr("Build"), ColumnKind::name, build_cell},
       {tr("State"), ColumnKind::pill, [](Member member) { return state_cell(*member); }},
       {tr("Since"), ColumnKind::fixed,
        [day_cell](Member member) { return day_cell(member->first_bad); }}},
      failures_);
}

void FailurePane::select_member(const std::string& test, const std::string& build) {
  members_->select_if(
      [&](const Failure* member) { return member->test == test && member->build == build; });
}

void FailurePane::show_member() {
  const auto* member = members_->current_row() != nullptr ? *members_->current_row() : nullptr;
  if (member == nullptr) return output_->show_run(session_, nullptr, nullptr);
  nights_->select_if([&](const FailureNights& each) { return each.build == member->build; }, 0);
  output_->show_run(session_, member->latest, failures_->history_of(*member));
}

void FailurePane::show_night() {
  const auto& nights = nights_->current_row()->nights;
  const auto* run = nights[nights_->current_column() == 0
                               ? nights.size() - 1
                               : static_cast<std::size_t>(nights_->current_column()) - 1]
                        .run;
  output_->show_run(session_, run, test_of_run(*failures_, run));
}

void FailurePane::explain_group() {
  std::vector<Section> sections;
  for (const auto& fact : group_facts(*group_)) sections.push_back({qt(fact.label), qt(fact.text)});
  if (!group_->lead().url.empty())
    sections.push_back({tr("The latest run"), "", {group_->lead().url}});
  explain(this, tr("How we know"), sections);
}

void FailurePane::link_issue() {
  const auto old = group_->lead().issue.value_or(IssueLink{});
  ask(this, tr("Link to an issue; an empty address removes the link"),
      {{tr("&Address"), {qt(old.url)}}, {tr("&Note"), {qt(old.note)}}},
      [this, owner = failures_, chosen = group_](const Names& answers) {
        context_.loader.edit([owner, chosen, answers](Workspace& workspace) {
          if (answers[0].empty()) {
            unlink_group(workspace, *chosen);
            return tr("The failure has no link now.");
          }
          overrun::link_issue(workspace, *chosen, answers[0], answers[1]);
          return tr("Linked to %1. It is now among the known failures.").arg(qt(answers[0]));
        });
      });
}

}  // namespace overrun::ui
