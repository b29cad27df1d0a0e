#include "shell/read_marks.hpp"

#include "widgets/words.hpp"

#include <QSet>
#include <QSettings>

namespace overrun::ui {
namespace {

bool is_still_asleep(const QString& state) {
  return QDate::fromString(state, Qt::ISODate) > QDate::currentDate();
}

}  // namespace

void ReadMarks::open(const QString& scope) {
  setting_ = scope + "read_marks";
  states_ = QSettings().value(setting_).toMap();
}

QString ReadMarks::state_of(const std::string& key) const {
  return states_.value(qt(digest(key))).toString();
}

bool ReadMarks::hides(const Names& keys) const {
  return std::ranges::all_of(keys, [&](const std::string& key) {
    const auto state = state_of(key);
    return state == "seen" || is_still_asleep(state);
  });
}

bool ReadMarks::is_snoozed(const Names& keys) const {
  return std::ranges::all_of(
      keys, [&](const std::string& key) { return is_still_asleep(state_of(key)); });
}

void ReadMarks::mark(const Names& keys, const QString& state) {
  for (const auto& key : keys) states_[qt(digest(key))] = state;
  QSettings().setValue(setting_, states_);
  Q_EMIT changed();
}

void ReadMarks::keep_only(const Names& keys) {
  QSet<QString> current;
  for (const auto& key : keys) current.insert(qt(digest(key)));
  const auto removed = states_.removeIf([&](QVariantMap::iterator entry) {
    return !current.contains(entry.key()) && !is_still_asleep(entry.value().toString());
  });
  if (removed > 0) QSettings().setValue(setting_, states_);
}

}  // namespace overrun::ui
