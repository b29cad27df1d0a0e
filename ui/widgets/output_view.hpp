#pragma once

#include "shell/job.hpp"
#include "widgets/listing.hpp"

#include <QAbstractScrollArea>

namespace overrun::ui {

/// Shows text of any size, as it only ever lays out the lines in view. Shift extends the selection
/// of lines, and Ctrl+C copies it.
class OutputView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit OutputView(QWidget* parent = nullptr);

  /// `output` may be null.
  void show_output(std::shared_ptr<const OutputText> output) { show_listing({std::move(output)}); }
  void show_listing(Listing listing);
  /// Says what would fill it.
  void set_empty_text(const QString& text);
  void go_to(std::size_t offset);
  /// Searches from the current line, in any case, and wraps round.
  void find(const QString& text, bool backwards, bool skip_current);
  std::string_view current_line() const;
  std::string_view text() const { return listing_.text ? listing_.text->text() : ""; }

 Q_SIGNALS:
  void searched(bool found);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  int row_height() const;
  int visible_rows() const;
  int visible_columns() const;
  int gutter_width() const;
  /// The rows that a line takes, as far as they can be in view.
  QStringList rows_of(std::size_t line) const;
  /// The line to have at the top, so that `line` ends within so many rows.
  int top_for(std::size_t line, int rows) const;
  std::int64_t line_at(QPoint point) const;
  void move_to(std::int64_t line, bool extend);
  void fit_scroll_bars();

  Listing listing_;
  QString empty_text_;
  QAction* wrap_;
  std::size_t current_ = 0;
  std::size_t anchor_ = 0;
  bool has_selection_ = false;
  Job search_{this};
};

}  // namespace overrun::ui
