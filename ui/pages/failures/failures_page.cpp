#include "pages/failures/failures_page.hpp"
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include "charts/history_chart.hpp"
#include "report/failure_text.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/grid.hpp"
#include "widgets/look.hpp"
#include "widgets/names.hpp"
#include "widgets/run_pane.hpp"
#include "widgets/widgets.hpp"
#include "workspace/tracking.hpp"

namespace overrun::ui {
namespace {

enum Which { all, without_issue, with_issue };

QColor state_colour(FailureState state) {
  switch (state) {
    case FailureState::fresh: return vermilion;
    case FailureState::persistent: return orange;
    case FailureState::flaky: return purple;
    case FailureState::inconclusive: return Qt::gray;
    case FailureState::infrastructure: return sky;
    case FailureState::fixed: return green;
  }
  return {};
}

Cell state_cell(const Failure& failure) {
  return {std::string(name_of(failure.state)), static_cast<double>(urgency_rank(failure.state)),
          state_colour(failure.state), evidence_text(failure)};
}

Cell day_cell(const StoredSubmission* submission) {
  return {submission != nullptr ? day_text(submission->day) : ""};
}

std::pair<QColor, QString> night_look(NightState state) {
  switch (state) {
    case NightState::ok: return {faded(blue, 110), ""};
    case NightState::partial: return {faded(sky, 70), "+"};
    case NightState::no_tests: return {faded(sky, 30), "o"};
    case NightState::broken: return {faded(vermilion, 170), "✕"};
    case NightState::silent: return {faded(orange, 70), "·"};
    case NightState::missing: return {faded(orange, 170), "?"};
    case NightState::not_begun: return {};
  }
  return {};
}

QString groups_headline(const std::vector<FailureGroup>& groups, std::size_t listed) {
  if (groups.empty()) return "No test that ran has failed.";
  if (listed == 0) return "Nothing matches the search.";
  const auto known =
      static_cast<std::size_t>(std::ranges::count_if(groups, &FailureGroup::is_known));
  return qt(
      fmt::format("{} without an issue, {} known", counted(groups.size() - known, "group"), known));
}

Grid::Tile tile_of(const BuildNights::Night& night) {
  const auto [colour, mark] = night_look(night.state);
  return {colour, mark,
          std::string(trim(replace_all(name_of(night.state), "_", " ") + " " + night_note(night)))};
}

}  // namespace

FailuresPage::FailuresPage(QWidget* parent)
    : Page(parent),
      headline_(heading("failures_headline", this)),
      which_(new QComboBox(this)),
      link_(button("link_issue", "&Link to an issue…", this, [this] { link_issue(); })),
      groups_(new Table("groups", "Failures by signature",
                        {{"State", 15}, {"Signature"}, {"Where"}, {"First bad", 11}, {"Issue", 8}},
                        this)),
      members_(new Table("members", "The group's tests and builds",
                         {{"State", 15}, {"Test"}, {"Build"}, {"Last good", 11}, {"First bad", 11}},
                         this)),
      nights_(new Grid("nights", "Builds by night", this)),
      tabs_(new QTabWidget(this)),
      facts_(text_box("failure_facts", "What is known", this)),
      history_(new HistoryChart("failure_history", this)),
      run_(new RunPane(this)) {
  which_->setObjectName("known_or_new");
  which_->setAccessibleName("Which failures");
  which_->addItems({"All", "Without an issue", "Known"});
  nights_->setToolTip(
      "+ some results   o no tests   ✕ broken   · no submission   ? expected but missing");
  tabs_->setAccessibleName("Details");
  tabs_->addTab(members_, "&Tests");
  tabs_->addTab(history_, "&History");
  run_->prefer_output();
  auto* top = column({{row({{headline_, 1}, {which_, 0}, {link_, 0}}), 0}, {groups_, 1}});
  fill(this,
       splitter(
           "failures", Qt::Horizontal,
           {{splitter("failures_left", Qt::Vertical, {{top, 38}, {tabs_, 30}, {nights_, 32}}), 62},
            {splitter("failures_right", Qt::Vertical, {{facts_, 58}, {run_, 42}}), 38}}),
       6);
  setFocusProxy(groups_);
  link_->setEnabled(false);
  connect(&job_, &Job::failed, headline_, &QLabel::setText);
  connect(which_, &QComboBox::currentIndexChanged, this, &FailuresPage::list);
  connect(groups_, &Table::picked, this, &FailuresPage::show_group);
  connect(members_, &Table::picked, this, &FailuresPage::show_member);
  connect(members_, &Table::opened, this, [this](std::size_t index) {
    const auto& failure = group()->failures[index];
    Q_EMIT page_wanted("explore", {failure.project, failure.test, failure.build});
  });
  connect(history_, &HistoryChart::picked, this, [this](const StoredRun* run) {
    history_->mark(run);
    run_->show_run(session_, run, std::nullopt);
  });
  connect(run_, &RunPane::output_wanted, this, &Page::output_wanted);
}

void FailuresPage::load() {
  job_.start([session = session_](const Observer& observer) { return session->failures(observer); },
             [this](std::shared_ptr<const Failures> failures) {
               auto previous = std::exchange(failures_, std::move(failures));
               list();
               release_later(std::move(previous));
             });
}

void FailuresPage::list() {
  if (!failures_) return;
  rows_.clear();
  std::optional<std::size_t> wanted;
  const auto is_focus = [&](const Failure& f) {
    return f.project == focus_->project && f.test == focus_->test && f.build == focus_->build;
  };
  for (const auto& listed : failures_->groups) {
    const auto is_found = [&](const Failure& f) {
      return search_.finds({f.test, f.build, f.project, f.signature.text});
    };
    if (which_->currentIndex() == (listed.is_known() ? without_issue : with_issue) ||
        !std::ranges::any_of(listed.failures, is_found))
      continue;
    if (focus_ && std::ranges::any_of(listed.failures, is_focus)) wanted = rows_.size();
    rows_.push_back(&listed);
  }
  headline_->setText(groups_headline(failures_->groups, rows_.size()));
  groups_->show_rows(rows_.size(), [this](std::size_t index, int column) -> Cell {
    const auto& lead = rows_[index]->lead();
    switch (column) {
      case 0: return state_cell(lead);
      case 1: return {lead.signature.text};
      case 2: return {group_extent(*rows_[index])};
      case 3: return day_cell(lead.first_bad);
      default:
        return {lead.issue ? lead.issue->label : "",
                {},
                {},
                lead.issue ? lead.issue->url + "\n" + lead.issue->note : ""};
    }
  });
  if (wanted) {
    groups_->select(*wanted);
    const auto& members = rows_[*wanted]->failures;
    members_->select(
        static_cast<std::size_t>(std::ranges::find_if(members, is_focus) - members.begin()));
  }
  if (!job_.is_running()) focus_.reset();
}

/// Projects have different nights, so the grid shows that of the current group.
void FailuresPage::list_nights() {
  auto project = session_->main_project();
  if (group() != nullptr) project = group()->lead().project;
  if (focus_) project = focus_->project;
  std::vector<const BuildNights*> rows;
  Names builds;
  for (const auto& build : failures_->nights) {
    if (build.project == project) builds.push_back(rows.emplace_back(&build)->build);
  }
  std::ranges::stable_sort(rows, {}, &BuildNights::delivered);
  const auto prefix = shared_prefix(builds);
  std::ranges::transform(rows, builds.begin(),
                         [&](const BuildNights* build) { return build->build.substr(prefix); });
  const auto [days, titles] =
      day_columns(rows.empty() ? std::nullopt : std::optional(rows.front()->days));
  nights_->show_tiles(builds, days, titles, [rows](std::size_t index, std::size_t night) {
    return tile_of(rows[index]->nights[night]);
  });
  const auto wanted =
      focus_ ? std::ranges::find(rows, focus_->build, &BuildNights::build) : rows.end();
  if (wanted != rows.end())
    nights_->select(static_cast<std::size_t>(wanted - rows.begin()), days.size() - 1);
}

const FailureGroup* FailuresPage::group() const {
  return groups_->current() ? rows_[*groups_->current()] : nullptr;
}

void FailuresPage::show_group() {
  const auto* shown = group();
  link_->setEnabled(shown != nullptr);
  Names lines;
  if (shown != nullptr) {
    lines.push_back(shown->lead().project + ": " + shown->lead().signature.text);
    for (const auto& fact : group_findings(*shown)) lines.push_back(fact.label + ": " + fact.text);
  }
  facts_->setPlainText(qt(join(lines, "\n\n")));
  const auto prefix = shown != nullptr ? shared_prefix(shown->builds) : 0;
  members_->show_rows(
      shown != nullptr ? shown->failures.size() : 0,
      [shown, prefix](std::size_t index, int column) -> Cell {
        const auto& failure = shown->failures[index];
        switch (column) {
          case 0: return state_cell(failure);
          case 1: return {failure.test};
          case 2:
            return {failure.build.substr(prefix) +
                        (failure.pull_request.empty() ? "" : ", PR " + failure.pull_request),
                    {},
                    {},
                    failure.build + " on " + join(failure.sites, ", ")};
          default: return day_cell(column == 3 ? failure.last_good : failure.first_bad);
        }
      });
  if (failures_) list_nights();
}

void FailuresPage::show_member() {
  const auto* failure = members_->current() ? &group()->failures[*members_->current()] : nullptr;
  run_->show_run(session_, failure != nullptr ? failure->latest : nullptr, std::nullopt);
  if (failure == nullptr) return history_->show_test({});
  history_->show_test(
      {failures_->history_of(*failure),
       failure->build,
       std::ranges::find(failures_->windows, failure->project, &History::project)->days,
       {},
       {{failure->first_bad->day, "first bad",
         counted(failure->commits.size(), "commit") + " since the last good night"}}});
  history_->mark(failure->latest);
}

void FailuresPage::link_issue() {
  const auto old = group()->lead().issue;
  ask(this, "Link to an issue; an empty address removes the link",
      {{"&Address", {old ? qt(old->url) : ""}}, {"&Note", {old ? qt(old->note) : ""}}},
      [this, owner = failures_, chosen = group()](const Names& answers) {
        Q_EMIT change_wanted([owner, chosen, answers](Workspace& workspace) -> std::string {
          if (answers[0].empty()) {
            unlink_group(workspace, *chosen);
            return "The group has no link now.";
          }
          overrun::link_issue(workspace, *chosen, answers[0], answers[1]);
          return "Linked to " + answers[0];
        });
      });
}

}  // namespace overrun::ui
