#include "shell/page.hpp"

namespace overrun::ui {

Page::Page(QWidget* parent) : QWidget(parent) {
  connect(&job_, &Job::failed, this, &Page::message);
}

void Page::show_session(SessionPtr session) {
  waiting_ = std::move(session);
  if (!isVisible() && session_) forget();
  catch_up();
}

void Page::set_search(const Search& search) {
  search_ = search;
  must_list_ = true;
  catch_up();
}

void Page::show_focus(const Focus& focus) {
  focus_ = focus;
  must_list_ = true;
  catch_up();
}

void Page::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  catch_up();
}

void Page::catch_up() {
  if (!isVisible()) return;
  const bool must_list = std::exchange(must_list_, false);
  if (waiting_) {
    // Widgets point into the old session until they have been given the new one.
    auto previous = std::exchange(session_, std::exchange(waiting_, nullptr));
    load();
    release_later(std::move(previous));
  } else if (must_list && session_) {
    list();
  }
}

}  // namespace overrun::ui
