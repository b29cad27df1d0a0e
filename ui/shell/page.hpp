#pragma once

#include <QWidget>
#include "shell/job.hpp"
#include "shell/session.hpp"
#include "widgets/names.hpp"

namespace overrun::ui {

/// What a row is about, for another page to show.
struct Focus {
  std::string project;
  std::string test;
  std::string build;
  std::string case_name;
};

/// A tab of the main window. It does its work only while it is on show.
class Page : public QWidget {
  Q_OBJECT
 public:
  explicit Page(QWidget* parent);

  void show_session(SessionPtr session);
  void set_search(const Search& search);
  /// Selects the row that is about this, now or when the rows arrive.
  void show_focus(const Focus& focus);

 Q_SIGNALS:
  void message(const QString& text);
  void output_wanted(const overrun::RunKey& key);
  /// `change` edits the cache or the policy on a worker, and returns what to tell the user.
  void change_wanted(const std::function<std::string(overrun::Workspace&)>& change);
  void page_wanted(const QString& name, const overrun::ui::Focus& focus);

 protected:
  /// The session is new.
  virtual void load() = 0;
  /// The search or the focus is new.
  virtual void list() = 0;
  /// The page is hidden and what it shows is out of date. It may free large results.
  virtual void forget() {}
  void showEvent(QShowEvent* event) override;

  SessionPtr session_;
  Search search_;
  std::optional<Focus> focus_;
  Job job_;

 private:
  void catch_up();

  SessionPtr waiting_;
  bool must_list_ = false;
};

}  // namespace overrun::ui
