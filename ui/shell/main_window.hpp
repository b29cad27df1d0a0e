#pragma once

#include "shell/page.hpp"
#include "widgets/labels.hpp"

#include <QMainWindow>

class QStackedWidget;

namespace overrun::ui {

/// Lays out the bars and the pages, and shows the page that the navigator names.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const WorkspaceOptions& options);
  ~MainWindow() override;

  const Context& context() const { return context_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  QWidget* make_empty_state();
  /// Each is made on first use, which shortens the launch.
  Page* page(PageId id);
  void show_session();
  void show_page();
  void show_message(const QString& text);

  Navigator navigator_;
  Loader loader_;
  Choices choices_;
  ReadMarks marks_;
  Context context_{navigator_, loader_, choices_, marks_};
  Notice* problems_ = nullptr;
  QStackedWidget* stack_ = nullptr;
  QWidget* nothing_selected_ = nullptr;
  std::map<PageId, Page*> pages_;
  QLabel* toast_ = nullptr;
  QTimer toast_timer_;
  Path shown_cache_;
  bool has_failed_ = false;
};

}  // namespace overrun::ui
