#include "shell/filter_bar.hpp"
#include <QComboBox>
#include <QLineEdit>
#include <QShortcut>
#include <QStyle>
#include "base/error.hpp"
#include "widgets/look.hpp"

namespace overrun::ui {
namespace {

std::optional<Day> day_in(const QString& text) {
  const auto day = parse_day(text.toStdString());
  if (!day && !text.isEmpty())
    throw UsageError("'{}' is not a date of the form YYYY-MM-DD", text.toStdString());
  return day;
}

}  // namespace

Filter FilterBar::State::filter() const {
  Filter result{.project = project.toStdString(),
                .site = site.toStdString(),
                .from = day_in(from),
                .to = day_in(to),
                .facets = Selector(facets.toStdString())};
  if (result.to && result.from > result.to) throw UsageError("the first day is after the last");
  if (result.facets.is_dated()) throw UsageError("dates go into their own fields");
  return result;
}

FilterBar::FilterBar(QWidget* parent) : QToolBar("Filter", parent), project_(new QComboBox(this)) {
  setObjectName("filter");
  setMovable(false);
  setIconSize({16, 16});
  toggleViewAction()->setVisible(false);
  back_ =
      addAction("◀", QKeySequence::Back, this, [this] { show_place(place_ - 1, State(state())); });
  forward_ =
      addAction("▶", QKeySequence::Forward, this, [this] { show_place(place_ + 1, state()); });
  for (const auto& [action, name, tip] : {std::tuple{back_, "back", "The filter before (Alt+Left)"},
                                          {forward_, "forward", "The filter after (Alt+Right)"}}) {
    action->setObjectName(name);
    action->setToolTip(tip);
    widgetForAction(action)->setAccessibleName(tip);
  }
  project_->setObjectName("project");
  project_->setAccessibleName("Project");
  project_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  addWidget(project_);
  from_ = add_field("from", "From date", "The first testing day, as YYYY-MM-DD", 15);
  to_ = add_field("to", "To date", "The last testing day, as YYYY-MM-DD", 15);
  facets_ = add_field("facets", "Facets or builds",
                      "Such as cuda=8.0,mode=debug, or a glob of builds", 28);
  site_ = add_field("site", "Site", "A site, or a glob of sites", 15);
  search_ =
      add_field("search", "Search (Ctrl+F)", "Words in the names of tests, builds and errors", 500);
  connect(project_, &QComboBox::activated, this, &FilterBar::take_fields);
  connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
    auto next = state();
    if (std::exchange(next.search, text) == text) return;
    // A word is one step of the trail, however many keys it takes.
    if (is_typing_) --place_;
    const auto before = trail_[place_ + (is_typing_ ? 1 : 0)];
    trail_.resize(place_ + 1);
    trail_.push_back(next);
    show_place(place_ + 1, before);
    is_typing_ = true;
  });
  connect(new QShortcut(QKeySequence::Find, parent), &QShortcut::activated, this, [this] {
    search_->setFocus();
    search_->selectAll();
  });
  show_place(0, {});
}

QLineEdit* FilterBar::add_field(const char* name, const QString& placeholder, const QString& tip,
                                int digits) {
  auto* field = new QLineEdit(this);
  field->setObjectName(name);
  field->setPlaceholderText(placeholder);
  field->setAccessibleName(placeholder);
  field->setToolTip(tip);
  field->setClearButtonEnabled(true);
  field->setMaximumWidth(digits * fontMetrics().horizontalAdvance('0'));
  addWidget(field);
  connect(field, &QLineEdit::editingFinished, this, &FilterBar::take_fields);
  connect(field, &QLineEdit::textEdited, this, [this, field](const QString& text) {
    if (text.isEmpty() && field != search_) take_fields();
  });
  return field;
}

void FilterBar::offer_projects(const QStringList& projects) {
  project_->clear();
  project_->addItem("All projects", "");
  for (const auto& project : projects) project_->addItem(project, project);
  project_->setCurrentIndex(std::max(project_->findData(state().project), 0));
}

void FilterBar::take_fields() {
  const State typed{
      project_->currentData().toString(), from_->text().trimmed(), to_->text().trimmed(),
      facets_->text().trimmed(),          site_->text().trimmed(), search_->text()};
  is_typing_ = false;
  try {
    typed.filter();
    go_to(typed);
  } catch (const UsageError& error) {
    Q_EMIT refused(QString("The filter was not changed: ") + error.what());
  }
}

void FilterBar::go_to(const State& state) {
  const auto before = this->state();
  if (state == before) return;
  trail_.resize(place_ + 1);
  trail_.push_back(state);
  show_place(place_ + 1, before);
}

void FilterBar::show_place(std::size_t place, const State& before) {
  place_ = place;
  is_typing_ = false;
  const auto& now = state();
  back_->setEnabled(place > 0);
  forward_->setEnabled(place + 1 < trail_.size());
  project_->setCurrentIndex(std::max(project_->findData(now.project), 0));
  for (const auto& [field, text] : {std::pair{from_, now.from},
                                    {to_, now.to},
                                    {facets_, now.facets},
                                    {site_, now.site},
                                    {search_, now.search}}) {
    if (field->text() != text) field->setText(text);
  }
  if (now.search != before.search) Q_EMIT search_changed(now.search);
  if (now.evidence() != before.evidence()) Q_EMIT evidence_changed();
}

}  // namespace overrun::ui
