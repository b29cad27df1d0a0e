#pragma once

#include <QAbstractScrollArea>
#include "failures/output_text.hpp"
#include "shell/job.hpp"

namespace overrun::ui {

/// Shows an output of any size, as it only ever lays out the lines in view. Shift extends the
/// selection of lines, and Ctrl+C copies it.
class OutputView : public QAbstractScrollArea {
  Q_OBJECT
 public:
  explicit OutputView(QWidget* parent);

  /// `output` may be null.
  void show_output(std::shared_ptr<const OutputText> output);
  void go_to(std::size_t offset);
  /// Searches from the current line, in any case, and wraps round.
  void find(const QString& text, bool backwards, bool skip_current);
  std::string_view current_line() const;

 Q_SIGNALS:
  void searched(bool found);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  void move_to(std::int64_t line, bool extend);
  void fit_scroll_bars();
  int visible_lines() const;
  int visible_columns() const;

  std::shared_ptr<const OutputText> output_;
  std::size_t current_ = 0;
  std::size_t anchor_ = 0;
  Job search_;
};

}  // namespace overrun::ui
