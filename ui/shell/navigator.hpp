#pragma once

#include "shell/view.hpp"
#include "widgets/place.hpp"

#include <QObject>

namespace overrun::ui {

/// Where the user is, and has been. The last step returns on restart.
class Navigator : public QObject {
  Q_OBJECT

 public:
  /// `setting` is where the last step is kept.
  Navigator(QString setting, bool wants_sample);
  ~Navigator() override;

  const Place& place() const { return trail_[step_].place; }
  const View& view() const { return trail_[step_].view; }

  void go(const Place& place) { go(place, view()); }
  void go(const Place& place, const View& view);
  /// To another page, with the test and the build that the user chose last.
  void switch_to(PageId page);
  /// The user chose another row. That is no step of its own.
  void note(const Place& place);
  /// Nor is it one when the project becomes known.
  void settle_project(const std::string& project);

  bool can_go_back() const { return step_ > 0; }
  bool can_go_forward() const { return step_ + 1 < trail_.size(); }
  void back();
  void forward();

 Q_SIGNALS:
  void about_to_move();
  void view_changed();
  void moved();

 private:
  struct Step {
    Place place;
    View view;
  };

  void arrive(const View& before);
  void note_subject();

  QString setting_;
  std::vector<Step> trail_;
  std::size_t step_ = 0;
  Place subject_;
};

}  // namespace overrun::ui
