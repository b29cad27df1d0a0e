#include "shell/main_window.hpp"

#include "pages/start/start_page.hpp"
#include "shell/menus.hpp"
#include "shell/page_list.hpp"
#include "shell/sidebar.hpp"
#include "shell/top_bar.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

namespace overrun::ui {
namespace {

constexpr auto geometry_setting = "geometry";

QString window_title(const Session& session) {
  if (session.is_empty()) return QObject::tr("Overrun");
  const auto title = session.view.is_sample ? QObject::tr("%1 up to %2 (sample) — Overrun")
                                            : QObject::tr("%1 up to %2 — Overrun");
  return title.arg(qt(session.view.project), date_label(session.history().days.last));
}

}  // namespace

MainWindow::MainWindow(const WorkspaceOptions& options)
    : navigator_(qt("places/" + digest(options.cache.string())), options.sample),
      loader_(options, navigator_) {
  constexpr QSize usual_size(1440, 900);
  constexpr double most_of_screen = 0.92;  // leaves room for the frame
  loader_.setParent(this);
  loader_.refresh();  // it works while the window is made
  choose_theme(chosen_theme());
  QApplication::setWindowIcon(QIcon(":/icons/overrun.svg"));
  setWindowTitle(tr("Overrun"));
  setAcceptDrops(true);
  if (!restoreGeometry(QSettings().value(geometry_setting).toByteArray()))
    resize(usual_size.boundedTo(screen()->availableSize() * most_of_screen));

  // Before the parts connect, as they read the choices and the marks.
  connect(&loader_, &Loader::session_changed, this, &MainWindow::show_session);
  const auto* menus = new Menus(this, context_);
  auto* sidebar = new Sidebar(context_, menus->settings(), menus->help());
  auto* top_bar = new TopBar(context_);
  problems_ = new Notice("problems", Tone::timeout);
  stack_ = new QStackedWidget;
  stack_->setObjectName("pages");
  stack_->addWidget(new QWidget);  // until it is known whether the cache is empty
  stack_->addWidget(nothing_selected_ = make_empty_state());
  setCentralWidget(
      row({{sidebar, 0}, {column({{top_bar, 0}, {problems_, 0}, {stack_, 1}}, 0), 1}}, 0));
  page(navigator_.place().page);

  toast_ = plain_label("toast", this);
  toast_->setAttribute(Qt::WA_TransparentForMouseEvents);
  toast_->hide();
  toast_timer_.setSingleShot(true);

  connect(&toast_timer_, &QTimer::timeout, toast_, &QWidget::hide);
  connect(&navigator_, &Navigator::moved, this, &MainWindow::show_page);
  connect(&loader_, &Loader::message, this, &MainWindow::show_message);
  connect(&loader_, &Loader::problems, this, [this](const QStringList& lines) {
    problems_->forget_closed();
    problems_->show_lines(lines);
    has_failed_ |= !lines.isEmpty();
    if (!loader_.session()) show_page();
  });
}

MainWindow::~MainWindow() {
  delete centralWidget();  // the pages refer to our members
}

QWidget* MainWindow::make_empty_state() {
  auto* title = title_label("nothing_selected");
  title->setText(tr("No results match this filter and these dates"));
  auto* clear = styled(
      "primary", button("clear_filter", tr("Show the latest results of all builds"), this, [this] {
        navigator_.go(navigator_.place(), {navigator_.view().is_sample, navigator_.view().project});
      }));
  auto* state = column({{nullptr, 2},
                        {row({{nullptr, 1}, {title, 0}, {nullptr, 1}}), 0},
                        {row({{nullptr, 1}, {clear, 0}, {nullptr, 1}}), 0},
                        {nullptr, 3}},
                       4 * gap);

  return state;
}

Page* MainWindow::page(PageId id) {
  if (pages_.contains(id)) return pages_[id];
  const auto& entry = *std::ranges::find(page_list(), id, &PageEntry::id);
  auto* made = pages_[id] = entry.make(context_);
  made->setObjectName(QString(entry.name) + "_page");
  stack_->addWidget(made);
  made->show_session(loader_.session());
  return made;
}

void MainWindow::show_session() {
  const auto session = loader_.session();
  if (std::exchange(shown_cache_, session->cache) != session->cache &&
      pages_.contains(PageId::replay)) {
    for (auto* job : pages_[PageId::replay]->findChildren<Job*>()) job->cancel();
  }
  setWindowTitle(window_title(*session));
  if (!session->is_empty()) {
    choices_.open(*session);
    marks_.open(session->scope);
  }
  for (const auto& [id, made] : pages_) made->show_session(session);
  const auto* before = stack_->currentWidget();
  auto* focus = focusWidget();
  show_page();
  // New results take the keys from nobody.
  if (focus != nullptr && stack_->currentWidget() == before) focus->setFocus();
}

void MainWindow::show_page() {
  const auto& session = loader_.session();
  if (!session && !has_failed_) return;
  const auto id = session && !session->is_empty() ? navigator_.place().page : PageId::start;
  if (id != PageId::start && !session->selects_results && !session->view.shows_all()) {
    stack_->setCurrentWidget(nothing_selected_);
    nothing_selected_->findChild<QPushButton*>()->setFocus();
  } else {
    stack_->setCurrentWidget(page(id));
    page(id)->catch_up();
    page(id)->take_focus();
  }
}

void MainWindow::show_message(const QString& text) {
  constexpr std::size_t longest = 600;
  constexpr std::chrono::seconds least_time{4};
  constexpr std::chrono::milliseconds time_a_letter{50};
  toast_->setText(qt(shortened(text.toStdString(), longest)));
  const int wide =
      std::min(fontMetrics().horizontalAdvance(toast_->text()) + 10 * gap, width() / 2);
  toast_->resize(wide, toast_->heightForWidth(wide));
  toast_->move((width() - toast_->width()) / 2, height() - toast_->height() - 6 * gap);
  toast_->raise();
  toast_->setVisible(!text.isEmpty());
  toast_timer_.start(least_time + time_a_letter * toast_->text().size());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->hasUrls()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  auto* start = static_cast<StartPage*>(page(PageId::start));
  QStringList files;
  for (const auto& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) {
      files.append(url.toLocalFile());
      continue;
    }
    // A dropped link waits in the field: nothing is fetched until the user says so.
    navigator_.go({PageId::start});
    start->suggest_address(url.toString(QUrl::FullyEncoded));
  }
  loader_.import_paths(files, start->isVisible() ? start->project() : NewProject());
}

void MainWindow::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::BackButton) navigator_.back();
  if (event->button() == Qt::ForwardButton) navigator_.forward();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings().setValue(geometry_setting, saveGeometry());
  QMainWindow::closeEvent(event);
}

}  // namespace overrun::ui
