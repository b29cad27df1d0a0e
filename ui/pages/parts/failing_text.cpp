#include "pages/parts/failing_text.hpp"

#include "widgets/words.hpp"

#include <QObject>

namespace overrun::ui {

QString failing_text(const FailingTests& tests) {
  if (tests.now == 0 && tests.lately == 0) return {};
  if (tests.now == 0)
    return plural(tests.lately, QObject::tr("%n test failed lately"),
                  QObject::tr("%n tests failed lately"));
  auto text = plural(tests.now, QObject::tr("%n test fails"), QObject::tr("%n tests fail"));
  if (tests.lately == 0) return text;
  return QObject::tr("%1, and %2 more failed lately").arg(text, QString::number(tests.lately));
}

}  // namespace overrun::ui
