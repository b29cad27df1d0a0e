#include "pages/parts/output_card.hpp"

#include "report/timing_text.hpp"
#include "timing/runs.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/output_view.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"
#include "workspace/run_context.hpp"

#include <QLineEdit>

namespace overrun::ui {

const StoredRun* run_before(const StoredRun& run, const TestHistory& test,
                            const std::function<bool(const StoredRun&)>& wanted) {
  const StoredRun* newest = nullptr;
  for (const auto* series : series_in(&test, run.submission->build)) {
    for (const auto& other : series->runs) {
      const auto started = other.submission->started;
      if (started < run.submission->started && wanted(other) &&
          (newest == nullptr || newest->submission->started < started))
        newest = &other;
    }
  }
  return newest;
}

OutputCard::OutputCard(const Context& context)
    : context_(context),
      origin_(muted_label("output_origin")),
      find_(new QLineEdit),
      against_(styled("chip", button("against_last_pass", tr("Against the last pass"), this,
                                     [this] { show_view(); }))),
      save_(button("save_output", tr("Save…"), this,
                   [this] { save_as(this, "output.txt", std::string(output_->text())); })),
      output_(new OutputView),
      note_(muted_label("output_note")) {
  find_->setObjectName("find");
  find_->setAccessibleName(tr("Find in the output"));
  find_->setPlaceholderText(tr("Find"));
  find_->setMaximumWidth(22 * fontMetrics().horizontalAdvance('0'));
  origin_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  against_->setCheckable(true);
  fill(
      this,
      card({{row({{heading(tr("Output")), 0}, {origin_, 3}, {find_, 2}, {against_, 0}, {save_, 0}}),
             0},
            {output_, 1},
            {note_, 0}}));

  const auto search = [this](bool backwards, bool next) {
    output_->find(find_->text(), backwards, next);
  };
  connect(find_, &QLineEdit::textChanged, this, [search] { search(false, false); });
  connect(
      find_, &QLineEdit::returnPressed,
      add_action(this, "find_next", tr("Find next"), Qt::Key_F3, [search] { search(false, true); }),
      &QAction::trigger);
  add_action(this, "find_previous", tr("Find previous"), QKeySequence("Shift+F3"),
             [search] { search(true, true); });
  output_->addAction(add_action(this, "go_to_trouble", tr("Go to the cut or failed case"),
                                QKeySequence("Ctrl+J"), [this] { output_->go_to(view_.trouble); }));
  connect(output_, &OutputView::searched, this, [this](bool found) {
    if (!found) Q_EMIT context_.loader.message(tr("The output does not hold that text."));
  });
  connect(&job_, &Job::failed, this, [this](const QString& why) {
    output_->show_output(nullptr);
    output_->set_empty_text(why);
  });
}

void OutputCard::show_run(const SessionPtr& session, const StoredRun* run,
                          const TestHistory* test) {
  origin_->setText(run == nullptr ? ""
                                  : night_label(run->day()) + ", " +
                                        session->short_build(run->submission->build));
  if (run == nullptr) {
    job_.abandon();
    key_ = last_pass_ = std::nullopt;
    view_ = {};
    show_view();
    return Q_EMIT run_read({});
  }
  // New results leave the reader's place in an output alone.
  if (key_ == run->key && options_.sample == session->options.sample && view_.output)
    return Q_EMIT run_read(view_.details);
  options_ = session->options;
  const auto* pass =
      test != nullptr
          ? run_before(*run, *test,
                       [](const StoredRun& other) { return other.status == Status::passed; })
          : nullptr;
  key_.reset();
  // Copies, as the run's owner may be gone before the work is done.
  job_.start(
      [options = options_, submission = *run->submission, key = run->key,
       has_failed = is_bad(*run)](const Observer&) {
        Workspace workspace(options);
        return view_run(workspace, submission, key, has_failed);
      },
      [this, key = run->key,
       pass_key = pass != nullptr ? std::optional(pass->key) : std::nullopt](RunView view) {
        key_ = key;
        last_pass_ = pass_key;
        view_ = std::move(view);
        against_->setChecked(false);
        show_view();
        Q_EMIT run_read(view_.details);
        fetch_if_looked_at();
      });
}

void OutputCard::show_view() {
  const bool is_truncated = view_.details.log && view_.details.log->truncated;
  against_->setEnabled(view_.output && last_pass_);
  against_->setToolTip(last_pass_ ? tr("Show only what differs, apart from times")
                                  : tr("This build has no earlier pass in these nights"));
  save_->setEnabled(view_.output != nullptr);
  note_->setText(qt(truncation_hint));
  note_->setVisible(is_truncated);
  if (against_->isChecked() && key_ && last_pass_) return show_difference();
  output_->set_empty_text(view_.can_fetch
                              ? tr("The output is on the server, and has not been fetched.")
                              : tr("No output is stored for this run."));
  output_->show_output(view_.output);
  if (view_.trouble > 0) output_->go_to(view_.trouble);
}

void OutputCard::show_difference() {
  job_.start(
      [options = options_, pass = *last_pass_, key = *key_](const Observer&) {
        Workspace workspace(options);
        return diff_listing({outputs_to_compare(workspace, pass, key)});
      },
      [this](Listing listing) {
        if (!against_->isChecked()) return;
        output_->set_empty_text(tr("The two outputs differ in nothing but times."));
        output_->show_listing(std::move(listing));
      });
}

/// Once for each run, so that a server that fails is not asked again and again.
void OutputCard::fetch_if_looked_at() {
  const bool can_ask =
      view_.can_fetch && !options_.sample && !context_.loader.transfer().is_running();
  if (isVisible() && key_ && can_ask && asked_for_.insert(*key_).second)
    context_.loader.fetch_output(*key_);
}

void OutputCard::showEvent(QShowEvent* /*event*/) {
  fetch_if_looked_at();
}

}  // namespace overrun::ui
