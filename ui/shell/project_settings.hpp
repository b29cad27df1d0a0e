#pragma once

#include "patch/plan.hpp"

#include <QString>

namespace overrun::ui {

/// What the user has told the window about one project. Any thread may load and save it.
struct ProjectSettings {
  std::optional<double> limit;  // for every test, in place of what the results show
  PatchTarget target;
  std::string repository;  // its web page, for links to commits

  /// Where the window keeps this and all else that it remembers of the project.
  static QString scope_of(const Path& cache, const std::string& project);
  static ProjectSettings load(const QString& scope, bool is_sample);
  void save(const QString& scope) const;
};

}  // namespace overrun::ui
