#pragma once

#include "base/progress.hpp"

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <memory>

namespace overrun::ui {

/// Runs work off the UI thread, one piece at a time. Starting a piece cancels the one before, and
/// only the newest one's result or failure is ever delivered.
class Job : public QObject {
  Q_OBJECT

 public:
  /// A `low` worker yields to the UI thread on busy cores. Programs that it starts inherit that.
  enum class Priority { low, normal };

  explicit Job(QObject* parent = nullptr, Priority priority = Priority::low);
  ~Job() override;

  /// `work(observer)` runs on the worker and must own what it uses; `done(result)` runs here.
  template <typename Work, typename Done>
  void start(Work work, Done done) {
    launch([work, done](const Observer& observer) -> std::function<void()> {
      auto result = std::make_shared<decltype(work(observer))>(work(observer));
      return [done, result] { done(std::move(*result)); };
    });
  }
  /// Asks the work to stop. It then ends with `failed`.
  void cancel();
  /// The same, but nothing more is heard of it.
  void abandon();
  bool is_running() const { return running_; }

 Q_SIGNALS:
  void progressed(const QString& phase, int done, int total);
  /// The same as one line, with the time that is left.
  void reported(const QString& line);
  void stored();
  void failed(const QString& why);
  void running_changed(bool running);

 private:
  void launch(std::function<std::function<void()>(const Observer&)> work);

  QThreadPool pool_;
  Priority priority_;
  std::shared_ptr<std::atomic<bool>> cancelled_;  // also identifies the newest piece
  bool running_ = false;
};

/// Lets go of a large result on another thread, as freeing it takes long enough to be felt.
void release_later(std::shared_ptr<const void> result);

/// The same pointer, but whoever lets go of it last releases it later.
template <typename T>
std::shared_ptr<T> released_later(std::shared_ptr<T> result) {
  T* address = result.get();
  return {address, [held = std::move(result)](T*) mutable { release_later(std::move(held)); }};
}

}  // namespace overrun::ui
