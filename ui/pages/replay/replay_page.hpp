#pragma once

#include "shell/page.hpp"

class QLineEdit;
class QStackedWidget;

namespace overrun::ui {

class Chips;
class KernelPane;
class MeasurePane;
class TracePane;

/// Why a test is slow on this machine: its own cases, a kernel alone, or any command under the
/// tracer.
class ReplayPage : public Page {
  Q_OBJECT
 public:
  explicit ReplayPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;

 private:
  void suggest_case(const Place& place);

  QLineEdit* launcher_;
  Chips* tabs_;
  QStackedWidget* panes_;
  MeasurePane* measure_;
  KernelPane* kernel_;
  TracePane* trace_;
  Place shown_;
};

}  // namespace overrun::ui
