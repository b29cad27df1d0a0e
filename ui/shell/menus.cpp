#include "shell/menus.hpp"

#include "shell/help.hpp"
#include "shell/page_list.hpp"
#include "shell/policy_dialog.hpp"
#include "shell/project_form.hpp"
#include "shell/sources_dialog.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"
#include "workspace/nightly_report.hpp"
#include "workspace/tracking.hpp"

#include <QActionGroup>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QSettings>

namespace overrun::ui {
namespace {

QAction* add_to(QMenu* menu, const QString& name, const QString& text, const QKeySequence& keys,
                const Act& act) {
  auto* action = menu->addAction(text, keys, menu, act);
  action->setObjectName(name);
  return action;
}

/// A submenu of which one entry is ticked. Each has a value and a text.
QAction* add_choice(QMenu* menu, const QString& name,
                    const QList<std::pair<QString, QString>>& entries, const QString& current,
                    const std::function<void(const QString&)>& choose) {
  auto* group = new QActionGroup(menu);
  for (const auto& entry : entries) {
    auto* action = group->addAction(add_to(menu, name + "_" + entry.first, entry.second, {},
                                           [choose, entry] { choose(entry.first); }));
    action->setCheckable(true);
    action->setChecked(entry.first == current);
  }
  return menu->menuAction();
}

}  // namespace

Menus::Menus(QMainWindow* window, const Context& context)
    : QObject(window), window_(window), context_(context) {
  add_file_menu();
  add_go_menu();
  add_settings_menu();
  add_help_menu();
  const auto enable = [this] {
    const auto& session = context_.loader.session();
    for (auto* action : for_a_project_) action->setEnabled(session && !session->is_empty());
  };
  connect(&context_.loader, &Loader::session_changed, this, enable);
  enable();
}

void Menus::add_file_menu() {
  auto* menu = window_->menuBar()->addMenu(tr("&File"));
  add_to(menu, "add_results", tr("&Add results…"), QKeySequence::New,
         [this] { context_.navigator.go({PageId::start}); });
  add_to(menu, "open_files", tr("&Open files…"), QKeySequence::Open,
         [this] { context_.loader.import_paths(dialogs().result_files(window_)); });
  add_to(menu, "open_folder", tr("Open &folder…"), QKeySequence("Ctrl+Shift+O"), [this] {
    if (const auto folder = dialogs().folder(window_, tr("Open a folder of test results"));
        !folder.isEmpty())
      context_.loader.import_paths({folder});
  });
  add_to(menu, "sync", tr("&Sync"), QKeySequence::Refresh,
         [this] { context_.loader.sync_saved_sources(); });
  menu->addSeparator();
  add_file_action(menu, "report", tr("Save a r&eport…"), "report.html",
                  [](Workspace& workspace, const Filter& filter, const Path& file) {
                    const auto scope =
                        ProjectSettings::scope_of(workspace.cache_path(), filter.project);
                    write_report(workspace, filter,
                                 ProjectSettings::load(scope, workspace.is_sample()).limit, file);
                    return tr("Saved %1").arg(qt(file.string()));
                  });
  add_exchange_menu(menu->addMenu(tr("&TriBITS lists")));
  menu->addSeparator();
  add_to(menu, "quit", tr("&Quit"), QKeySequence("Ctrl+Q"), [this] { window_->close(); });
}

void Menus::add_file_action(QMenu* menu, const char* name, const QString& text,
                            const QString& suggested, const FileWork& work) {
  for_a_project_.append(add_to(menu, name, text, {}, [=, this] {
    const auto file = suggested.isEmpty()
                          ? dialogs().existing_file(window_, tr("Open a TriBITS CSV file"))
                          : dialogs().new_file(window_, suggested);
    if (file.isEmpty()) return;
    context_.loader.edit([work, filter = context_.loader.session()->filter,
                          path = Path(file.toStdString())](Workspace& workspace) {
      return work(workspace, filter, path);
    });
  }));
}

void Menus::add_exchange_menu(QMenu* menu) {
  add_file_action(menu, "import_issues", tr("Import &issue links…"), "",
                  [](Workspace& workspace, const Filter& filter, const Path& file) {
                    return plural(import_issue_links(workspace, filter, file), tr("Read %n link."),
                                  tr("Read %n links."));
                  });
  add_file_action(menu, "export_issues", tr("Export issue &links…"), "testsWithIssueTrackers.csv",
                  [](Workspace& workspace, const Filter& filter, const Path& file) {
                    write_file(file, export_issue_links(workspace, filter));
                    return tr("Saved %1").arg(qt(file.string()));
                  });
  add_file_action(menu, "import_expected", tr("Import expected &builds…"), "",
                  [](Workspace& workspace, const Filter& filter, const Path& file) {
                    return plural(import_expected_builds(workspace, filter, {file}),
                                  tr("Now expecting %n build."), tr("Now expecting %n builds."));
                  });
  add_file_action(menu, "export_expected", tr("Export e&xpected builds…"), "expectedBuilds.csv",
                  [](Workspace& workspace, const Filter& filter, const Path& file) {
                    write_file(file, export_expected_builds(workspace, filter));
                    return tr("Saved %1").arg(qt(file.string()));
                  });
}

void Menus::add_go_menu() {
  auto* menu = window_->menuBar()->addMenu(tr("&Go"));
  add_to(menu, "go_back", tr("&Back"), QKeySequence::Back, [this] { context_.navigator.back(); });
  add_to(menu, "go_forward", tr("&Forward"), QKeySequence::Forward,
         [this] { context_.navigator.forward(); });
  const auto focus = [](QLineEdit* field) {
    field->setFocus(Qt::ShortcutFocusReason);
    field->selectAll();
  };
  add_to(menu, "go_anywhere", tr("To a &test, case or build"), QKeySequence("Ctrl+K"),
         [this, focus] { focus(window_->findChild<QLineEdit*>("go_to")); });
  add_to(menu, "find", tr("F&ind on this page"), QKeySequence::Find, [this, focus] {
    auto fields = window_->findChildren<QLineEdit*>("find");
    fields.removeIf([](const QLineEdit* field) { return !field->isVisible(); });
    focus(fields.value(0, window_->findChild<QLineEdit*>("go_to")));
  });
  for (const auto& entry : {std::tuple{"project", tr("&Project…"), "Ctrl+Shift+P"},
                            {"dates", tr("&Dates…"), "Ctrl+D"},
                            {"add_filter", tr("Add a fi&lter…"), "Ctrl+L"}}) {
    for_a_project_.append(
        add_to(menu, QString("choose_") + std::get<0>(entry), std::get<1>(entry),
               QKeySequence(std::get<2>(entry)), [this, name = std::get<0>(entry)] {
                 auto* owner = window_->findChild<QPushButton*>(name);
                 owner->menu()->popup(owner->mapToGlobal(owner->rect().bottomLeft()));
               }));
  }
  menu->addSeparator();
  for (int number = 1; const auto& page : page_list()) {
    if (page.title == nullptr) continue;
    for_a_project_.append(add_to(menu, QString("show_") + page.name, page.translated_title(),
                                 QKeySequence(QString("Ctrl+%1").arg(number++)),
                                 [this, id = page.id] { context_.navigator.switch_to(id); }));
  }
}

void Menus::add_settings_menu() {
  auto* menu = window_->menuBar()->addMenu(tr("Setti&ngs"));
  for_a_project_.append(add_to(menu, "project_settings", tr("This &project…"),
                               QKeySequence("Ctrl+,"),
                               [this] { edit_project_settings(window_, context_.loader); }));
  add_to(menu, "sources", tr("&Sources…"), {}, [this] {
    auto* dialog = new SourcesDialog(context_.loader.own(), window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::finished, &context_.loader, &Loader::refresh);
    dialog->open();
  });
  const auto repeat = QSettings().value("repeat", "0").toString();
  context_.loader.repeat_sync(repeat.toInt());
  add_choice(menu->addMenu(tr("&Repeat the sync")), "repeat",
             {{"0", tr("&Never")}, {"15", tr("Every &15 minutes")}, {"60", tr("Every &hour")}},
             repeat, [this](const QString& minutes) {
               QSettings().setValue("repeat", minutes);
               context_.loader.repeat_sync(minutes.toInt());
             });
  add_to(menu, "policy", tr("Po&licy…"), {}, [this] { edit_policy(); });
  add_choice(
      menu->addMenu(tr("&Theme")), "theme",
      {{"system", tr("&System")}, {"light", tr("&Light")}, {"dark", tr("&Dark")}}, chosen_theme(),
      [this](const QString& name) {
        choose_theme(name);
        context_.loader.refresh();  // text with links keeps its colours until it is set again
      });
  settings_ = menu->actions();
}

void Menus::edit_policy() {
  try {
    auto* dialog = new PolicyDialog(policy_path_for(context_.loader.shown()), window_);
    connect(dialog, &QDialog::accepted, this, [this] {
      Q_EMIT context_.loader.problems({});
      context_.loader.refresh();
    });
    dialog->open();
  } catch (const Error& error) {
    Q_EMIT context_.loader.problems({qt(error.what())});
  }
}

void Menus::add_help_menu() {
  auto* menu = window_->menuBar()->addMenu(tr("&Help"));
  help_ = add_to(menu, "help", tr("&Words, colours and keys"), QKeySequence::HelpContents,
                 [this] { show_help(window_); });
  add_to(menu, "about", tr("&About Overrun"), {}, [this] { show_about(window_); });
}

}  // namespace overrun::ui
