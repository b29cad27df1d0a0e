#pragma once

#include "widgets/theme.hpp"

#include <QFrame>
#include <QLabel>

namespace overrun::ui {

/// Colours a widget's text, or its ground.
void set_tone(QWidget* widget, Tone tone);
void set_ground(QWidget* widget, Tone tone);

/// One line of plain text. It is cut to the room that it gets, and then has a tooltip.
class LineLabel : public QLabel {
 public:
  LineLabel(const char* name, const QFont& font, Tone tone = Tone::plain);
  QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;
};

/// A page's conclusion.
LineLabel* title_label(const char* name);
LineLabel* heading(const QString& text, const char* name = "");
LineLabel* muted_label(const char* name, const QString& text = {});
/// A wrapping, selectable label that never reads its text as markup.
QLabel* plain_label(const char* name, QWidget* parent = nullptr);
/// A label whose mnemonic leads to `field`, and which names it for a screen reader.
QLabel* label_for(const QString& text, QWidget* field);

/// A word or two on a coloured ground. It is hidden while it has none.
class Pill : public QLabel {
 public:
  explicit Pill(const char* name);
  void show_text(const QString& text, Tone tone);
};

/// Lines above the results, until they are closed.
class Notice : public QFrame {
  Q_OBJECT

 public:
  Notice(const char* name, Tone tone);
  /// Leaves out those that the user has closed.
  void show_lines(const QStringList& lines);
  /// Closed lines may show again.
  void forget_closed() { closed_.clear(); }

 private:
  QLabel* text_;
  QWidget* more_;
  QStringList lines_;
  QStringList closed_;
};

}  // namespace overrun::ui
