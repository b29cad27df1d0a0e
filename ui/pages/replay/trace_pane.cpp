#include "pages/replay/trace_pane.hpp"
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include "base/bytes.hpp"
#include "base/process.hpp"
#include "base/time.hpp"
#include "report/replay_text.hpp"
#include "widgets/look.hpp"
#include "widgets/output_view.hpp"
#include "widgets/table.hpp"
#include "widgets/widgets.hpp"
#include "workspace/replays.hpp"

namespace overrun::ui {
namespace {

std::string trace_status(const Trace& trace) {
  if (const auto failures = trace_failures(trace); !failures.empty())
    return "Note: " + join(failures, "; ") + ".";
  return "Finished. Each kernel is fenced, so many tiny ones run slower than usual. " +
         join(trace_notes(trace), " ");
}

}  // namespace

TracePane::TracePane(const QLineEdit* launcher, QWidget* parent)
    : QWidget(parent),
      launcher_(launcher),
      command_(new QLineEdit(this)),
      case_(new QLineEdit(this)),
      blocking_(new QCheckBox("&Blocking launches", this)),
      sanitize_(new QCheckBox("compute-saniti&zer", this)),
      start_(button("start_trace", "&Start", this,
                    [this] { job_.is_running() ? job_.cancel() : start(); })),
      status_(plain_label("trace_status", this)),
      table_(new Table(
          "traced", "Time per kernel",
          {{"Kernel"}, {"Kind", 10}, {"Time", 13}, {"Calls", 10}, {"Copied", 14}, {"Finished", 10}},
          this)),
      output_(new OutputView(this)) {
  command_->setObjectName("trace_command");
  command_->setPlaceholderText("Your test program and its arguments. No shell reads them.");
  case_->setObjectName("trace_case");
  case_->setPlaceholderText("A gtest case; empty for all");
  output_->setObjectName("trace_output");
  sanitize_->setToolTip("It must be in PATH where the program runs");
  fill(this,
       column({{row({{label_for("&Command", command_), 0}, {command_, 1}}), 0},
               {row({{label_for("C&ase", case_), 0},
                     {case_, 1},
                     {blocking_, 0},
                     {sanitize_, 0},
                     {start_, 0}}),
                0},
               {status_, 0},
               {splitter("trace", Qt::Vertical, {{table_, 60}, {output_, 40}}), 1}}),
       4);
  setFocusProxy(command_);
  connect(&job_, &Job::running_changed, this,
          [this](bool running) { start_->setText(running ? "&Stop" : "&Start"); });
  connect(&job_, &Job::progressed, this, [this](const QString& line) {
    status_->setText("Running; Esc stops it and names the kernel. " + line);
  });
  connect(case_, &QLineEdit::returnPressed, start_, &QPushButton::click);
  add_action(this, "stop_trace", "Stop", Qt::Key_Escape, [this] { job_.cancel(); });
  connect(&job_, &Job::failed, status_, &QLabel::setText);
}

void TracePane::suggest(const std::string& command, const std::string& case_name) {
  if (job_.is_running()) return;
  command_->setText(qt(one_line(command)));
  case_->setText(qt(case_name));
  status_->setText(command.empty() ? ""
                                   : "This command is the test's, as it was reported. Read it, and "
                                     "point it at your own build, before you start it.");
}

void TracePane::start() {
  status_->setText("Running…");
  job_.start(
      [command = command_->text().toStdString(), launcher = launcher_->text().toStdString(),
       name = case_->text().trimmed().toStdString(), blocking = blocking_->isChecked(),
       sanitize = sanitize_->isChecked()](const Observer& observer) {
        std::string output;
        Instant told{};
        auto result =
            run_trace({split_command(command), name, split_command(launcher), blocking, sanitize},
                      observer, [&](std::string_view line) {
                        keep_output_line(output, line);
                        if (told != now()) observer.progress({shortened(one_line(line), 200)});
                        told = now();
                      });
        return std::pair(std::move(result),
                         std::make_shared<const OutputText>(clean_output(std::move(output))));
      },
      [this](const auto& outcome) {
        const auto& [result, output] = outcome;
        status_->setText(qt(trace_status(result)));
        output_->show_output(output);
        output_->go_to(output->text().size());
        table_->show_rows(
            result.kernels.size(),
            [kernels = result.kernels](std::size_t index, int column) -> Cell {
              const auto& kernel = kernels[index];
              switch (column) {
                case 0: return {traced_name(kernel), {}, {}, shortened(kernel.label, 300)};
                case 1: return {std::string(name_of(kernel.kind))};
                case 2: return {fine_seconds_text(kernel.seconds), kernel.seconds};
                case 3: return {std::to_string(kernel.calls), static_cast<double>(kernel.calls)};
                case 4:
                  return {kernel.kind == TracedKernel::Kind::copy
                              ? fmt::format("{:.3g} MB", kernel.bytes / 1e6)
                              : "",
                          kernel.bytes};
                default:
                  return {
                      kernel.finished ? "yes" : "no", {}, kernel.finished ? QColor() : vermilion};
              }
            });
      });
}

}  // namespace overrun::ui
