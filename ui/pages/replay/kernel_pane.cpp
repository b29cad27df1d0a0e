#include "pages/replay/kernel_pane.hpp"
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include "base/process.hpp"
#include "charts/replay_chart.hpp"
#include "report/replay_text.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/table.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {
namespace {

std::string median_text(const Measurement& measurement) {
  if (measurement.is_running) return "running…";
  if (!measurement.seconds) return "no time";
  return time_text(measurement);
}

Cell runner_cell(const Measurement& m) {
  auto tip = fmt::format("{}\n{}, {}\n{}", m.ran_on.device, m.ran_on.toolchain, m.ran_on.mode,
                         instant_text(m.started));
  if (m.megahertz) tip += fmt::format("\nat least {} MHz {}", *m.megahertz, m.throttling);
  return {.text = qt(fmt::format("{}: {} on {}", m.runner, m.ran_on.backend, m.ran_on.device)),
          .tip = qt(tip)};
}

}  // namespace

KernelPane::KernelPane(const QLineEdit* launcher, QWidget* parent)
    : QWidget(parent),
      launcher_(launcher),
      kernel_(new QComboBox(this)),
      sizes_(new QLineEdit(this)),
      matrix_(new QLineEdit(this)),
      budget_(new QSpinBox(this)),
      cold_(new QCheckBox("C&old cache", this)),
      runners_(new QListWidget(this)),
      run_(button("run_replay", "&Run", this,
                  [this] {
                    if (builder_.is_running()) return builder_.cancel();
                    if (worker_.is_running()) return worker_.cancel();
                    run();
                  })),
      warning_(plain_label("replay_warning", this)),
      notes_(text_box("replay_notes", "What the replay shows", this)),
      table_(new TableOf<std::size_t>("measurements", "Measurements")),
      chart_(new ReplayChart) {
  lay_out();
  for (auto* job : {&worker_, &builder_}) {
    connect(job, &Job::running_changed, this, [this] {
      run_->setText(worker_.is_running() || builder_.is_running() ? "&Cancel" : "&Run");
    });
    connect(job, &Job::failed, notes_, &QPlainTextEdit::setPlainText);
    connect(job, &Job::reported, notes_, &QPlainTextEdit::setPlainText);
  }
  connect(&finder_, &Job::failed, notes_, &QPlainTextEdit::setPlainText);
  connect(&worker_, &Job::stored, this, [this] {
    const std::scoped_lock lock(stream_->mutex);
    show_measurements(stream_->measurements);
  });
  connect(runners_, &QListWidget::itemChanged, this, &KernelPane::warn);
  show_measurements({});
}

void KernelPane::lay_out() {
  for (const auto& name : kernel_names()) kernel_->addItem(qt(name));
  kernel_->setObjectName("kernel");
  sizes_->setObjectName("sizes");
  sizes_->setPlaceholderText("As in the real test");
  sizes_->setToolTip("Such as: matrix=stencil side=64. A list sweeps: rows=1000,10000");
  matrix_->setObjectName("matrix");
  matrix_->setPlaceholderText("Matrix Market file");
  budget_->setObjectName("budget");
  budget_->setRange(1, 3600);
  budget_->setValue(static_cast<int>(ReplayRequest().budget_seconds));
  budget_->setSuffix(" s");
  runners_->setObjectName("runners");
  runners_->setWordWrap(true);
  notes_->setPlainText(qt(stand_in_notice));
  notes_->setProperty("kind", "bare");
  styled("primary", run_);
  warning_->setMargin(5);
  set_ground(warning_, Tone::near_limit);
  auto* browse = button("choose_matrix", "…", this, [this] {
    if (const auto file = dialogs().existing_file(this, "Open a Matrix Market file");
        !file.isEmpty())
      matrix_->setText(file);
  });
  browse->setAccessibleName("Choose a matrix file");
  browse->setMaximumWidth(32);
  auto* earlier = button("earlier_replays", "&Earlier results", this, [this] {
    if (worker_.is_running()) return;
    worker_.start(
        [options = session_->options](const Observer&) {
          Workspace workspace(options);
          return stored_replays(workspace);
        },
        [this](std::vector<Measurement> all) {
          std::erase_if(
              all, [&](const Measurement& m) { return qt(m.kernel) != kernel_->currentText(); });
          notes_->setPlainText(qt(counted(all.size(), "stored result") + " of this kernel."));
          show_measurements(std::move(all));
        });
  });
  auto* form = new QWidget(this);
  auto* fields = new QFormLayout(form);
  fields->setContentsMargins(0, 0, 0, 0);
  fields->addRow(label_for("&Kernel", kernel_), kernel_);
  fields->addRow(label_for("&Sizes", sizes_), sizes_);
  fields->addRow(label_for("Matri&x", matrix_), row({{matrix_, 1}, {browse, 0}}));
  fields->addRow(label_for("&Budget", budget_), row({{budget_, 1}, {cold_, 0}}));
  auto* controls = column(
      {{form, 0},
       {row({{label_for("R&unners", runners_), 1},
             {button("build_runner", "Buil&d a runner…", this, [this] { ask_to_build(); }), 0}}),
        0},
       {runners_, 1},
       {warning_, 0},
       {row({{run_, 1}, {earlier, 0}}), 0}});
  fill(this,
       splitter(
           "kernel", Qt::Horizontal,
           {{card({{controls, 1}}), 30},
            {splitter(
                 "kernel_right", Qt::Vertical,
                 {{card({{chart_, 1}}), 42}, {card({{table_, 1}}), 36}, {card({{notes_, 1}}), 22}}),
             70}}));
}

void KernelPane::show_session(SessionPtr session) {
  if (!std::exchange(session_, std::move(session))) find_runners();
}

void KernelPane::show_subject(const ReplaySubject& subject) {
  const auto kernel = kernel_for(subject.case_name);
  subject_ = kernel ? subject : ReplaySubject();
  if (kernel) kernel_->setCurrentText(qt(*kernel));
  sizes_->clear();
  matrix_->clear();
  worker_.abandon();  // or the last case's results would arrive under this one
  notes_->setPlainText(qt(stand_in_notice));
  show_measurements({});
  warn();
}

void KernelPane::find_runners() {
  finder_.start(
      [](const Observer& observer) { return probe_runners(user_runners().list(), {}, observer); },
      [this](ProbedRunners found) {
        runners_->clear();
        known_ = std::move(found);
        for (const auto& entry : known_.entries) {
          const auto& runner = entry.runner;
          const auto& info = entry.info;
          auto* item = new QListWidgetItem(
              qt(runner.name + (info.backend.empty() ? ": does not start here"
                                                     : fmt::format(": {}, {}, on {}", info.backend,
                                                                   info.mode, info.device))));
          item->setToolTip(
              tooltip(qt(runner.program.string() + "\n" + info.toolchain + problem_text(entry) +
                         (info.gpus.empty() ? "" : "\nGPUs: " + join(info.gpus, ", ")))));
          item->setCheckState(info.backend.empty() ? Qt::Unchecked : Qt::Checked);
          runners_->addItem(item);
        }
        warn();
      });
}

void KernelPane::warn() {
  Names lines;
  if (known_.entries.empty() && !finder_.is_running())
    lines.emplace_back("There is no runner yet. Build one against an installed Kokkos.");
  if (!known_.unused_gpus.empty()) lines.push_back(unused_gpu_note(known_.unused_gpus));
  const auto build = session_->findings.builds.find(subject_.build);
  for (int i = 0; i < runners_->count(); ++i) {
    const auto& [runner, info, fault] = known_.entries[static_cast<std::size_t>(i)];
    if (runners_->item(i)->checkState() != Qt::Checked || info.backend.empty()) continue;
    for (const auto& mismatch : mismatches(
             info, subject_.case_name,
             build != session_->findings.builds.end() ? build->second.rule.facets : Facets{}))
      lines.push_back(runner.name + ": " + mismatch_text(mismatch));
  }
  warning_->setText(qt(join(lines, "\n")));
  warning_->setVisible(!lines.empty());
}

void KernelPane::ask_to_build() {
  if (worker_.is_running() || builder_.is_running()) return;
  ask(this, "Build a runner against an installed Kokkos",
      {{"Kokkos &prefix", {qEnvironmentVariable("Kokkos_ROOT", "/usr")}},
       {"&Mode", {"opt", "debug"}},
       {"&Name (optional)"}},
      [this](const Names& answers) {
        builder_.start(
            [answers](const Observer& observer) {
              return user_runners().build({answers[0], answers[2], answers[1] == "debug"},
                                          observer);
            },
            [this](const Runner& runner) {
              notes_->setPlainText(qt("Built and registered " + runner.name + "."));
              find_runners();
            });
      });
}

void KernelPane::run() {
  ReplayRequest request{.kernel = kernel_->currentText().toStdString(),
                        .subject = subject_,
                        .sizes = split(sizes_->text().toStdString(), " "),
                        .matrix_file = matrix_->text().toStdString(),
                        .budget_seconds = static_cast<double>(budget_->value()),
                        .cold = cold_->isChecked()};
  for (int i = 0; i < runners_->count(); ++i) {
    if (runners_->item(i)->checkState() == Qt::Checked)
      request.runners.push_back(known_.entries[static_cast<std::size_t>(i)].runner);
  }
  if (request.runners.empty()) return notes_->setPlainText("Tick a runner, or build one.");
  show_measurements({});
  worker_.start(
      [options = session_->options, request, launcher = launcher_->text().toStdString(),
       stream = stream_ = std::make_shared<Stream>()](const Observer& observer) {
        Workspace workspace(options);
        auto launched_request = request;
        launched_request.launcher = split_command(launcher);
        return run_replay(workspace, launched_request, observer,
                          [&](const std::vector<Measurement>& so_far) {
                            const std::scoped_lock lock(stream->mutex);
                            stream->measurements = so_far;
                            observer.stored();
                          });
      },
      [this](ReplayReport report) {
        auto lines = report.failures;
        if (report.cancelled) lines.emplace_back("Cancelled; what had finished is kept.");
        lines.insert(lines.end(), report.notes.begin(), report.notes.end());
        lines.emplace_back(stand_in_notice);
        notes_->setPlainText(qt(join(lines, "\n")));
        show_measurements(std::move(report.measurements));
      });
}

void KernelPane::show_measurements(std::vector<Measurement> measurements) {
  chart_->show_measurements(measurements);
  const auto all = std::make_shared<const std::vector<Measurement>>(std::move(measurements));
  const auto of = [all](const std::function<Cell(const Measurement&)>& cell) {
    return [all, cell](std::size_t index) { return cell((*all)[index]); };
  };
  std::vector<std::size_t> rows(all->size());
  std::iota(rows.begin(), rows.end(), 0);
  table_->show_rows(
      std::move(rows),
      {{"#", ColumnKind::number,
        [](std::size_t index) {
          return Cell{QString::number(index + 1), index};
        }},
       {"Runner and device", ColumnKind::name, of(runner_cell)},
       {"Variant", ColumnKind::name, of([](const Measurement& m) {
          return Cell{qt(trim(m.kernel + " " + m.offset + " " + m.variant))};
        })},
       {"Median", ColumnKind::number, of([](const Measurement& m) {
          return Cell{qt(median_text(m)), m.seconds, Tone::plain,
                      qt(counted(static_cast<std::size_t>(m.samples), "sample") + " " + m.note)};
        }),
        "With its 95% interval"},
       {"GB/s", ColumnKind::number, of([](const Measurement& m) {
          return Cell{
              m.gigabytes_per_second() ? QString::number(*m.gigabytes_per_second(), 'g', 4) : "",
              m.gigabytes_per_second()};
        })},
       {"Sizes, or what went wrong", ColumnKind::text, of([](const Measurement& m) {
          return Cell{qt(m.seconds || m.is_running ? m.sizes : m.note)};
        })}});
}

}  // namespace overrun::ui
