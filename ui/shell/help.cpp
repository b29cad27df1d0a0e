#include "shell/help.hpp"

#include "widgets/form_dialog.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/widgets.hpp"

#include <QApplication>

namespace overrun::ui {

void show_help(QWidget* parent) {
  explain(
      parent, QObject::tr("Help"),
      {{QObject::tr("From a timeout to a patch"),
        QObject::tr("Overview lists what needs you. Timeouts shows each test's remedies, and what "
                    "the next run will take with the one "
                    "that you choose. Changes turns your choices into a patch, and later says "
                    "whether it worked.")},
       {QObject::tr("Words"),
        QObject::tr("A build is one configuration, and may report from several sites. A test is "
                    "what CTest runs and times out; a case "
                    "is one unit test inside it. Twins are cases that differ only in a type, such "
                    "as int and size_t.")},
       {QObject::tr("Marks"), QObject::tr("▲ timed out    ✕ failed    ● near the limit    ✓ passed "
                                          "   – no result, which is not a pass\n"
                                          "≥ a timeout shows only the least that a run needs    ≈ "
                                          "estimated, as it never finished here")},
       {QObject::tr("Strips of nights"), strip_legend()},
       {QObject::tr("Keys anywhere"),
        QObject::tr("Ctrl+K  go to a test, case or build\nCtrl+1 to Ctrl+8  the pages\nAlt+Left, "
                    "Alt+Right  back and forward\n"
                    "Ctrl+D  dates    Ctrl+L  filter    Ctrl+Shift+P  project\nCtrl+N  add results "
                    "   F5  sync    Esc  cancel it")},
       {QObject::tr("Keys in a table"),
        QObject::tr("Return  open    Space  tick    Ctrl+R  sort by this column\nCtrl+C  copy the "
                    "row    Ctrl+E  export\n"
                    "The Menu key lists all else that a row offers.")},
       {QObject::tr("Keys in a chart"),
        QObject::tr("Left, Right  step through runs    +, -  zoom    0  show all    Ctrl+E  save")},
       {QObject::tr("Keys in an output"),
        QObject::tr("Ctrl+F  find    F3  find next    Ctrl+J  go to the trouble    W  wrap")}});
}

void show_about(QWidget* parent) {
  auto* picture = new QLabel;
  picture->setPixmap(QApplication::windowIcon().pixmap(16 * gap));
  auto* name = title_label("about_title");
  name->setText(QObject::tr("Overrun %1").arg(OVERRUN_VERSION));
  auto* text = plain_label("about_text");
  text->setText(
      QObject::tr(
          "Finds the tests of a CTest project that time out, says why, and writes the patch.\n\n"
          "This window uses Qt %1 and Qt Charts, and so may be passed on only under the GNU GPL 3.")
          .arg(qVersion()));
  open_dialog(parent, QObject::tr("About Overrun"),
              row({{picture, 0}, {column({{name, 0}, {text, 1}}), 1}}, 4 * gap));
}

}  // namespace overrun::ui
