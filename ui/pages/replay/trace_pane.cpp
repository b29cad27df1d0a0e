#include "pages/replay/trace_pane.hpp"
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include "base/bytes.hpp"
#include "base/process.hpp"
#include "base/time.hpp"
#include "report/replay_text.hpp"
#include "widgets/output_view.hpp"
#include "widgets/table.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"
#include "workspace/replays.hpp"

namespace overrun::ui {
namespace {

std::string trace_status(const Trace& trace) {
  if (const auto failures = trace_failures(trace); !failures.empty())
    return "Note: " + join(failures, "; ") + ".";
  return "Finished. Each kernel is fenced, so many tiny ones run slower than usual. " +
         join(trace_notes(trace), " ");
}

std::vector<TableOf<TracedKernel>::Column> traced_columns() {
  using Row = const TracedKernel&;
  return {{"Kernel", ColumnKind::name,
           [](Row kernel) {
             return Cell{.text = qt(traced_name(kernel)), .tip = qt(shortened(kernel.label, 300))};
           }},
          {"Kind", ColumnKind::fixed, [](Row kernel) { return Cell{qt(name_of(kernel.kind))}; }},
          {"Time", ColumnKind::number,
           [](Row kernel) {
             return Cell{qt(fine_seconds_text(kernel.seconds)), kernel.seconds};
           }},
          {"Calls", ColumnKind::number,
           [](Row kernel) {
             return Cell{QString::number(kernel.calls), kernel.calls};
           }},
          {"Copied", ColumnKind::number,
           [](Row kernel) {
             return Cell{kernel.kind == TracedKernel::Kind::copy
                             ? qt(fmt::format("{:.3g} MB", kernel.bytes / 1e6))
                             : "",
                         kernel.bytes};
           }},
          {"Finished", ColumnKind::fixed, [](Row kernel) {
             return kernel.finished ? Cell{"yes"} : Cell{"no", {}, Tone::failure};
           }}};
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
      table_(new TableOf<TracedKernel>("traced", "Time per kernel")),
      output_(new OutputView(this)) {
  styled("primary", start_);
  table_->set_empty_text(
      "This runs any command with each kernel fenced, and names the one that crashes or hangs.");
  command_->setObjectName("trace_command");
  command_->setPlaceholderText("Your test program and its arguments. No shell reads them.");
  case_->setObjectName("trace_case");
  case_->setPlaceholderText("A gtest case; empty for all");
  output_->setObjectName("trace_output");
  sanitize_->setToolTip("It must be in PATH where the program runs");
  fill(this, column({{row({{label_for("&Command", command_), 0}, {command_, 1}}), 0},
                     {row({{label_for("C&ase", case_), 0},
                           {case_, 1},
                           {blocking_, 0},
                           {sanitize_, 0},
                           {start_, 0}}),
                      0},
                     {status_, 0},
                     {splitter("trace", Qt::Vertical,
                               {{card({{table_, 1}}), 60}, {card({{output_, 1}}), 40}}),
                      1}}));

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
        table_->show_rows(result.kernels, traced_columns());
      });
}

}  // namespace overrun::ui
