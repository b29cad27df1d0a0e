#pragma once

#include <QWidget>

namespace overrun::ui {

/// What an empty cache shows: the three ways to fill it.
class StartPage : public QWidget {
  Q_OBJECT
 public:
  explicit StartPage(QWidget* parent);

 Q_SIGNALS:
  void address_given(const QString& address);
  void files_wanted();
  void sample_wanted();
};

}  // namespace overrun::ui
