#include "shell/project_settings.hpp"

#include "widgets/words.hpp"

#include <QSettings>

namespace overrun::ui {

QString ProjectSettings::scope_of(const Path& cache, const std::string& project) {
  return qt("projects/" + digest(std::filesystem::absolute(cache).string() + "\n" + project) + "/");
}

ProjectSettings ProjectSettings::load(const QString& scope, bool is_sample) {
  const QSettings settings;
  // Earlier releases kept one checkout for all projects.
  const auto shared_checkout = is_sample ? QVariant() : settings.value("checkout");
  ProjectSettings loaded{
      .target = {settings.value(scope + "style").toString().toStdString()},
      .repository = settings.value(scope + "repository").toString().toStdString()};
  if (const auto folder = settings.value(scope + "checkout", shared_checkout).toString();
      !folder.isEmpty())
    loaded.target.source = folder.toStdString();
  if (const double seconds = settings.value(scope + "limit").toDouble(); seconds > 0)
    loaded.limit = seconds;
  return loaded;
}

void ProjectSettings::save(const QString& scope) const {
  QSettings settings;
  settings.setValue(scope + "limit", limit.value_or(0));
  settings.setValue(scope + "style", qt(target.style));
  settings.setValue(scope + "checkout", qt(target.source.value_or("").string()));
  settings.setValue(scope + "repository", qt(repository));
}

}  // namespace overrun::ui
