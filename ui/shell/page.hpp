#pragma once

#include "shell/choices.hpp"
#include "shell/loader.hpp"
#include "shell/read_marks.hpp"

#include <QWidget>

class QMenu;

namespace overrun::ui {

/// What all pages share.
struct Context {
  Navigator& navigator;
  Loader& loader;
  Choices& choices;
  ReadMarks& marks;
};

/// One page of the window. It does its work only while it is on show.
class Page : public QWidget {
  Q_OBJECT

 public:
  Page(PageId id, const Context& context);

  PageId id() const { return id_; }
  void show_session(SessionPtr session);
  /// Brings the page up to the session, and to the row that the navigator names.
  void catch_up();
  /// A focus proxy would do this too, but Tab would then skip all that comes before it.
  void take_focus() { first_focus_->setFocus(); }

 protected:
  /// The session is new.
  virtual void load() = 0;
  /// It is called again after each load.
  virtual void select(const Place& /*place*/) {}
  /// The page is hidden and out of date, and its tables are empty. It frees all else that it holds.
  virtual void forget() {}

  /// Runs a part of `load` on a worker.
  template <typename Work, typename Done>
  void fetch(Work work, Done done) {
    job_.start(work, [this, done](auto result) {
      done(std::move(result));
      catch_up();
    });
  }

  void set_content(QWidget* content, QWidget* first_focus);
  void say(const QString& text) const { Q_EMIT context_.loader.message(text); }
  /// Adds the times for which news can be snoozed.
  void offer_snooze(QMenu* menu, const Names& keys);
  void showEvent(QShowEvent* event) override;

  Context context_;
  SessionPtr session_;
  Job job_{this};

 private:
  PageId id_;
  QWidget* first_focus_ = nullptr;
  bool is_loaded_ = false;
};

}  // namespace overrun::ui
