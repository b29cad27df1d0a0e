#include "shell/main_window.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QTimer>

#include <csignal>

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("overrun");
  QApplication::setApplicationName("overrun");
  QApplication::setDesktopFileName("overrun");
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

  // An orderly end stops the runners and traced programs too.
  static volatile std::sig_atomic_t signalled = 0;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, [](int) { signalled = 1; }) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, &window, [] {
    if (signalled != 0) QApplication::exit();
  });
  watch.start(250);
  return QApplication::exec();
}
