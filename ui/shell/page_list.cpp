#include "shell/page_list.hpp"

#include "pages/builds/builds_page.hpp"
#include "pages/changes/changes_page.hpp"
#include "pages/compare/compare_page.hpp"
#include "pages/failures/failures_page.hpp"
#include "pages/overview/overview_page.hpp"
#include "pages/replay/replay_page.hpp"
#include "pages/start/start_page.hpp"
#include "pages/test/test_page.hpp"
#include "pages/tests/tests_page.hpp"
#include "pages/timeouts/timeouts_page.hpp"

#include <QCoreApplication>

#include <array>

namespace overrun::ui {
namespace {

template <typename Kind>
Page* make_page(const Context& context) {
  return new Kind(context);
}

}  // namespace

QString PageEntry::translated_title() const {
  return QCoreApplication::translate("pages", title);
}

std::span<const PageEntry> page_list() {
  static constexpr std::array pages{
      PageEntry{PageId::overview, "overview", QT_TRANSLATE_NOOP("pages", "Overview"),
                make_page<OverviewPage>},
      PageEntry{PageId::timeouts, "timeouts", QT_TRANSLATE_NOOP("pages", "Timeouts"),
                make_page<TimeoutsPage>},
      PageEntry{PageId::failures, "failures", QT_TRANSLATE_NOOP("pages", "Failures"),
                make_page<FailuresPage>},
      PageEntry{PageId::builds, "builds", QT_TRANSLATE_NOOP("pages", "Builds"),
                make_page<BuildsPage>},
      PageEntry{PageId::tests, "tests", QT_TRANSLATE_NOOP("pages", "Tests"), make_page<TestsPage>},
      PageEntry{PageId::compare, "compare", QT_TRANSLATE_NOOP("pages", "Compare"),
                make_page<ComparePage>},
      PageEntry{PageId::replay, "replay", QT_TRANSLATE_NOOP("pages", "Replay"),
                make_page<ReplayPage>},
      PageEntry{PageId::changes, "changes", QT_TRANSLATE_NOOP("pages", "Changes"),
                make_page<ChangesPage>},
      PageEntry{PageId::test, "test", nullptr, make_page<TestPage>},
      PageEntry{PageId::start, "start", nullptr, make_page<StartPage>},
  };
  return pages;
}

}  // namespace overrun::ui
