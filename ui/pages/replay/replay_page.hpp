#pragma once

#include "shell/page.hpp"

class QLabel;
class QLineEdit;
class QTabWidget;

namespace overrun::ui {

class KernelPane;
class TracePane;

/// For one slow case: a stand-in kernel on this machine, or the real program under the tracer.
class ReplayPage : public Page {
  Q_OBJECT
 public:
  explicit ReplayPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;

 private:
  QLabel* subject_;
  QLineEdit* launcher_;
  QTabWidget* tabs_;
  KernelPane* kernel_;
  TracePane* trace_;
  Place shown_;
};

}  // namespace overrun::ui
