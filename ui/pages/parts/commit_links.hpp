#pragma once

#include "shell/loader.hpp"

#include <QLabel>

namespace overrun::ui {

/// A line that names commits, each a link to its page. It is hidden while it has none.
class CommitLinks : public QLabel {
  Q_OBJECT

 public:
  explicit CommitLinks(Loader& loader);
  void show_commits(const QString& introduction, const std::vector<Commit>& commits);
};

}  // namespace overrun::ui
