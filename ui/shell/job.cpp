#include "shell/job.hpp"

#include <malloc.h>
#include <sys/resource.h>
#include <fstream>
#include "report/progress_text.hpp"

namespace overrun::ui {

namespace {

/// Each worker has a malloc arena whose free memory the others cannot reuse. Handing it back can
/// stall the UI thread, so that waits until it is worth it.
void trim_if_grown() {
  constexpr long worthwhile_pages = 16'000;  // about 64 MB
  static std::atomic<long> pages_after_trim = 0;
  const auto resident_pages = [] {
    long all = 0;
    long resident = 0;
    std::ifstream("/proc/self/statm") >> all >> resident;
    return resident;
  };
  if (resident_pages() < pages_after_trim + worthwhile_pages) return;
  malloc_trim(0);
  pages_after_trim = resident_pages();
}

}  // namespace

Job::Job(QObject* parent, Priority priority) : QObject(parent), priority_(priority) {
  pool_.setMaxThreadCount(1);
}

Job::~Job() {
  cancel();
  pool_.waitForDone();
}

void Job::cancel() {
  if (cancelled_) *cancelled_ = true;
}

void Job::abandon() {
  cancel();
  cancelled_.reset();
  if (std::exchange(running_, false)) Q_EMIT running_changed(false);
}

void Job::launch(std::function<std::function<void()>(const Observer&)> work) {
  cancel();
  const auto flag = cancelled_ = std::make_shared<std::atomic<bool>>(false);
  const auto if_newest = [this, flag](std::function<void()> deliver) {
    QMetaObject::invokeMethod(
        this,
        [this, flag, call = std::move(deliver)] {
          if (flag == cancelled_) call();
        },
        Qt::QueuedConnection);
  };
  running_ = true;
  Q_EMIT running_changed(true);
  pool_.start([this, flag, if_newest, run = std::move(work)] {
    // On Linux, this sets the calling thread alone.
    if (priority_ == Priority::low) setpriority(PRIO_PROCESS, 0, 10);
    const Observer observer{
        [&](const Progress& progress) {
          if_newest([this, progress] {
            Q_EMIT progressed(QString::fromStdString(progress.phase),
                              static_cast<int>(progress.done), static_cast<int>(progress.total));
            Q_EMIT reported(QString::fromStdString(progress_text(progress)));
          });
        },
        [&] { if_newest([this] { Q_EMIT stored(); }); }, [&] { return flag->load(); }};
    std::function<void()> outcome;
    try {
      observer.throw_if_cancelled();
      outcome = run(observer);
    } catch (const std::exception& error) {
      outcome = [this, why = QString::fromUtf8(error.what())] { Q_EMIT failed(why); };
    }
    if_newest([this, outcome] {
      running_ = false;
      Q_EMIT running_changed(false);
      outcome();
    });
  });
}

void release_later(std::shared_ptr<const void> result) {
  if (result.use_count() != 1) return;
  QThreadPool::globalInstance()->start([held = std::move(result)]() mutable {
    held.reset();
    trim_if_grown();
  });
}

}  // namespace overrun::ui
