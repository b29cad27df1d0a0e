#include "shell/page.hpp"

#include "widgets/table.hpp"
#include "widgets/widgets.hpp"

#include <QMenu>

namespace overrun::ui {

Page::Page(PageId id, const Context& context) : context_(context), id_(id) {
  connect(&job_, &Job::failed, this,
          [this](const QString& why) { Q_EMIT context_.loader.problems({why}); });
}

void Page::set_content(QWidget* content, QWidget* first_focus) {
  fill(this, content, {4 * gap, 3 * gap, 4 * gap, 3 * gap});
  for (auto* table : findChildren<Table*>())
    connect(table, &Table::link_followed, this,
            [this](const Place& place) { context_.navigator.go(place); });
  order_tabs(this);
  first_focus_ = first_focus;
}

void Page::show_session(SessionPtr session) {
  session_ = std::move(session);
  if (std::exchange(is_loaded_, false) && !isVisible()) {
    job_.abandon();
    for (auto* table : findChildren<Table*>()) table->clear();
    forget();
  }
  catch_up();
}

void Page::catch_up() {
  if (!isVisible() || !session_ || session_->is_empty()) return;
  if (!std::exchange(is_loaded_, true)) load();
  if (const auto place = context_.navigator.place(); place.page == id_) select(place);
}

void Page::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  catch_up();
}

void Page::offer_snooze(QMenu* menu, const Names& keys) {
  if (context_.marks.hides(keys))
    menu->addAction(tr("Show it &again"), this, [this, keys] { context_.marks.show_again(keys); });
  for (const auto& time :
       {std::pair{1, tr("Until &tomorrow")}, {7, tr("For a &week")}, {30, tr("For a &month")}})
    menu->addAction(time.second, this, [this, keys, days = time.first] {
      context_.marks.snooze(keys, QDate::currentDate().addDays(days));
    });
}

}  // namespace overrun::ui
