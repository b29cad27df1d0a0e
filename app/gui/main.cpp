#include "main_window.hpp"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("overrun");
  QApplication::setApplicationName("overrun");
  QCommandLineParser parser;
  parser.setApplicationDescription("Overrun's window.");
  parser.addHelpOption();
  parser.addOptions({{"cache", "The cache.", "FILE"},
                     {"policy", "The policy.", "FILE"},
                     {"sample", "Open the sample project."}});
  parser.process(application);

  overrun::ui::MainWindow window({parser.value("cache").toStdString(),
                                  parser.value("policy").toStdString(), parser.isSet("sample")});
  window.show();
  return QApplication::exec();
}
