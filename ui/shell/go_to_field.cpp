#include "shell/go_to_field.hpp"

#include "widgets/names.hpp"
#include "widgets/theme.hpp"
#include "widgets/words.hpp"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>

namespace overrun::ui {
namespace {

/// Tests, then builds, then cases.
std::vector<Place> places_in(const Session& session, const Observer& observer) {
  std::vector<Place> places;
  const auto map = session.heat_map(observer);
  for (const auto& row : map->rows) places.push_back({PageId::test, row.test});
  for (const auto& build : map->builds) places.push_back({.page = PageId::builds, .build = build});
  Workspace workspace(session.options);
  for (const auto& found : known_cases(workspace, session.history()))
    places.push_back({.page = PageId::test, .test = found.test, .item = found.name});
  return places;
}

const std::string& name_of_place(const Place& place) {
  if (!place.item.empty()) return place.item;
  return place.test.empty() ? place.build : place.test;
}

}  // namespace

GoToField::GoToField(const Context& context)
    : context_(context), completer_(new QCompleter(&list_, this)) {
  setObjectName("go_to");
  setAccessibleName(tr("Go to a test, case or build"));
  setPlaceholderText(tr("Go to a test, case or build   Ctrl+K"));
  completer_->setWidget(this);
  completer_->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
  completer_->setMaxVisibleItems(14);
  completer_->popup()->setTextElideMode(Qt::ElideMiddle);
  completer_->popup()->setIconSize({4 * gap, 4 * gap});
  connect(this, &QLineEdit::textEdited, this, [this] {
    build_index();
    list_matches();
  });
  connect(this, &QLineEdit::returnPressed, this, [this] {
    if (completer_->popup()->isVisible() || text().isEmpty()) return;
    opens_first_match_ = true;
    list_matches();
  });
  connect(completer_, qOverload<const QModelIndex&>(&QCompleter::activated), this,
          [this](const QModelIndex& index) { open_match(index.row()); });
}

void GoToField::focusInEvent(QFocusEvent* event) {
  QLineEdit::focusInEvent(event);
  if (event->reason() == Qt::ShortcutFocusReason || event->reason() == Qt::MouseFocusReason)
    build_index();
}

void GoToField::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Escape) return QLineEdit::keyPressEvent(event);
  completer_->popup()->hide();
  clear();
  context_.navigator.go(context_.navigator.place());  // gives the keys back to the page
}

void GoToField::build_index() {
  const auto session = context_.loader.session();
  if (!session || session->is_empty() || index_.of.lock() == session || job_.is_running()) return;
  job_.start(
      [session](const Observer& observer) {
        return Index{places_in(*session, observer), session};
      },
      [this](Index index) {
        index_ = std::move(index);
        if (hasFocus()) list_matches();
      });
}

void GoToField::list_matches() {
  constexpr std::size_t most_matches = 50;
  constexpr int digits_wide = 100;
  completer_->popup()->hide();
  if (text().trimmed().isEmpty() ||
      (job_.is_running() && (index_.places.empty() || opens_first_match_)))
    return;
  const Search search(text());
  matches_.clear();
  list_.clear();
  for (const auto& place : index_.places) {
    if (matches_.size() == most_matches) break;
    if (!search.finds({name_of_place(place), place.test})) continue;
    const bool is_exact = qt(name_of_place(place)) == text().trimmed();
    matches_.insert(is_exact ? matches_.begin() : matches_.end(), place);
  }
  for (const auto& place : matches_) {
    const auto name = place.item.empty() ? qt(name_of_place(place))
                                         : tr("%1   in %2").arg(qt(place.item), qt(place.test));
    const auto* kind = place.item.empty() ? "tests" : "right";
    auto* item = new QStandardItem(icon(place.test.empty() ? "builds" : kind), name);
    item->setSizeHint({0, fontMetrics().height() + 3 * gap});
    list_.appendRow(item);
  }
  if (std::exchange(opens_first_match_, false) && !matches_.empty()) return open_match(0);
  if (matches_.empty())
    list_.appendRow(
        new QStandardItem(tr("No test, case or build of these nights has those words.")));
  const int room = window()->width() - mapTo(window(), QPoint()).x() - 2 * gap;
  completer_->complete(
      {0, 0, std::min(digits_wide * fontMetrics().horizontalAdvance('0'), room), height()});
  completer_->popup()->setCurrentIndex(completer_->completionModel()->index(0, 0));
}

void GoToField::open_match(int row) {
  if (row < 0 || row >= std::ssize(matches_)) return;
  clear();
  context_.navigator.go(matches_[static_cast<std::size_t>(row)]);
}

}  // namespace overrun::ui
