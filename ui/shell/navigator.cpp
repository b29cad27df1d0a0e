#include "shell/navigator.hpp"

#include "widgets/words.hpp"

#include <QSettings>

namespace overrun::ui {

Navigator::Navigator(QString setting, bool wants_sample) : setting_(std::move(setting)) {
  const auto saved = QSettings().value(setting_).toMap();
  const auto text = [&](const char* key) { return saved[key].toString().toStdString(); };
  const auto page = std::clamp(saved["page"].toInt(), 0, static_cast<int>(PageId::test));
  Step last{{static_cast<PageId>(page), text("test"), text("build"), text("item"),
             parse_day(text("night"))},
            View::restore(saved["view"].toMap())};
  if (wants_sample && !last.view.is_sample) last = {.view = {.is_sample = true}};
  trail_.push_back(last);
  subject_ = last.place;
}

void Navigator::note_subject() {
  if (!place().test.empty() || !place().build.empty()) subject_.build = place().build;
  if (!place().test.empty()) subject_.test = place().test;
}

// Only now, as each write of the settings waits for the disk.
Navigator::~Navigator() {
  const auto page = place().page == PageId::start ? PageId::overview : place().page;
  QSettings().setValue(setting_,
                       QVariantMap{{"page", static_cast<int>(page)},
                                   {"test", qt(place().test)},
                                   {"build", qt(place().build)},
                                   {"item", qt(place().item)},
                                   {"night", place().night ? qt(day_text(*place().night)) : ""},
                                   {"view", view().saved()}});
}

void Navigator::arrive(const View& before) {
  if (view().project != before.project || view().is_sample != before.is_sample) subject_ = {};
  note_subject();
  Q_EMIT about_to_move();
  if (view() != before) Q_EMIT view_changed();
  Q_EMIT moved();
}

void Navigator::go(const Place& place, const View& view) {
  const Step next{place, view};  // the arguments may lie in the trail
  const auto before = this->view();
  if (place != this->place() || view != before) {
    trail_.resize(++step_);
    trail_.push_back(next);
  }
  arrive(before);
}

void Navigator::switch_to(PageId page) {
  go(page == place().page ? place() : Place{page, subject_.test, subject_.build});
}

void Navigator::note(const Place& place) {
  trail_[step_].place = place;
  note_subject();
}

void Navigator::settle_project(const std::string& project) {
  const auto unsettled = view();
  for (auto& step : trail_) {
    if (step.view.is_sample == unsettled.is_sample && step.view.project == unsettled.project)
      step.view.project = project;
  }
}

void Navigator::back() {
  if (can_go_back()) arrive(View(trail_[step_--].view));
}

void Navigator::forward() {
  if (can_go_forward()) arrive(View(trail_[step_++].view));
}

}  // namespace overrun::ui
