#pragma once

#include "shell/session.hpp"

#include <QObject>

namespace overrun::ui {

/// Which changes go into the patch, and the remedies that the user took in place of the advised
/// ones. They outlast new results and a restart.
class Choices : public QObject {
  Q_OBJECT

 public:
  /// Takes up those of the session's project.
  void open(const Session& session);

  Change change_for(const Advice& advice) const;
  bool follows_advice(const Advice& advice) const {
    return change_for(advice).remedy == advice.change.remedy;
  }
  /// Unless the user says otherwise, each fix is picked, and nothing that only puts cases back.
  bool is_picked(const Advice& advice) const;
  std::size_t count_picked(const Findings& findings) const;
  /// With the picked changes alone.
  PatchPlan plan(const Findings& findings) const;

  /// Also picks it.
  void choose(const Advice& advice, const Change& change);
  void reset(const Advice& advice);
  void pick(const std::vector<const Advice*>& advice, bool is_wanted);

 Q_SIGNALS:
  void changed();

 private:
  void save();

  QString setting_;
  QVariantMap entries_;  // by test and build
};

bool only_puts_back(const Change& change);

}  // namespace overrun::ui
