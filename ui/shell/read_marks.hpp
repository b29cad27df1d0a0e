#pragma once

#include "base/text.hpp"

#include <QDate>
#include <QObject>
#include <QVariantMap>

namespace overrun::ui {

/// Which news of a project the user has seen or snoozed, by its keys.
class ReadMarks : public QObject {
  Q_OBJECT

 public:
  void open(const QString& scope);

  /// Whether all the keys are seen, or snoozed beyond today.
  bool hides(const Names& keys) const;
  bool is_snoozed(const Names& keys) const;

  void mark_seen(const Names& keys) { mark(keys, "seen"); }
  void snooze(const Names& keys, QDate until) { mark(keys, until.toString(Qt::ISODate)); }
  void show_again(const Names& keys) { mark(keys, ""); }
  /// Forgets having seen what has ended, so that it is news if it comes back.
  void keep_only(const Names& keys);

 Q_SIGNALS:
  void changed();

 private:
  void mark(const Names& keys, const QString& state);
  QString state_of(const std::string& key) const;

  QString setting_;
  QVariantMap states_;  // "seen", or the day on which it wakes
};

}  // namespace overrun::ui
