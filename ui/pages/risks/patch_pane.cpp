#include "pages/risks/patch_pane.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/widgets.hpp"
#include "workspace/patching.hpp"

#include "pages/risks/patch_settings.hpp"
#include "widgets/look.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QSyntaxHighlighter>
#include <QTabWidget>

namespace overrun::ui {
namespace {

class DiffColours : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& line) override {
    QTextCharFormat format;
    if (line.startsWith("+++")) {
      format.setFontWeight(QFont::Bold);
    } else if (line.startsWith('+') || (line.startsWith('-') && !line.startsWith("---"))) {
      format.setBackground(faded(line.startsWith('+') ? green : vermilion, 45));
    }
    setFormat(0, static_cast<int>(line.size()), format);
  }
};

QPlainTextEdit* text_tab(QTabWidget* tabs, const char* name, const QString& title) {
  auto* text = new QPlainTextEdit(tabs);
  text->setObjectName(name);
  text->setAccessibleName(title);
  text->setReadOnly(true);
  text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  tabs->addTab(text, title);
  return text;
}

struct PatchAndOffers {
  Patch patch;
  Advice checked;
};

}  // namespace

PatchPane::PatchPane(QWidget* parent)
    : QWidget(parent),
      style_(new QComboBox(this)),
      checkout_button_(new QPushButton(this)),
      keep_output_(new QCheckBox("Keep whole output", this)),
      tabs_(new QTabWidget(this)),
      diff_(text_tab(tabs_, "diff", "Patch")),
      commit_(text_tab(tabs_, "commit_message", "Commit message")),
      notes_(text_tab(tabs_, "patch_notes", "Notes")),
      summary_(plain_label("patch_summary", this)),
      copy_(new QPushButton("Cop&y", this)),
      save_(new QPushButton("Save patch…", this)) {
  style_->setObjectName("style");
  style_->setAccessibleName("Patch style");
  style_->addItem("Style: to fit the checkout");
  for (const auto& style : patch_styles()) style_->addItem(qt("Style: " + style), qt(style));
  checkout_button_->setObjectName("checkout");
  keep_output_->setObjectName("keep_output");
  keep_output_->setToolTip(
      "Also lift CTest's cap on the output of passing tests, which hides their case times");
  copy_->setObjectName("copy_patch");
  save_->setObjectName("save_patch");
  save_->setShortcut(QKeySequence::Save);
  diff_->setLineWrapMode(QPlainTextEdit::NoWrap);
  new DiffColours(diff_->document());

  auto* top = new QHBoxLayout;
  top->addWidget(style_);
  top->addWidget(checkout_button_, 1);
  top->addWidget(keep_output_);
  auto* bottom = new QHBoxLayout;
  bottom->addWidget(summary_, 1);
  bottom->addWidget(copy_);
  bottom->addWidget(save_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 4, 0, 0);
  layout->addLayout(top);
  layout->addWidget(tabs_, 1);
  layout->addLayout(bottom);

  forget_passing_choices();
  connect(style_, &QComboBox::currentIndexChanged, this, [this] {
    choose_style(style_->currentData().toString().toStdString());
    Q_EMIT target_changed();
  });
  connect(keep_output_, &QCheckBox::toggled, this, &PatchPane::rebuild);
  connect(checkout_button_, &QPushButton::clicked, this, &PatchPane::ask_for_checkout);
  connect(copy_, &QPushButton::clicked, this, [this] {
    const bool message_shown = tabs_->currentWidget() == commit_;
    QApplication::clipboard()->setText(qt(message_shown ? patch_.commit_message : patch_.text));
    if (!message_shown) keep({});
  });
  connect(save_, &QPushButton::clicked, this, [this] {
    if (const auto file = dialogs().new_file(this, "overrun.patch"); !file.isEmpty()) keep(file);
  });
  connect(&writer_, &Job::failed, this, &PatchPane::message);
  connect(&job_, &Job::failed, this, [this](const QString& why) {
    patch_ = {.questions = {why.toStdString()}};
    show_result();
  });
}

void PatchPane::show_patch(SessionPtr session, PatchChoices choices, const Advice* current) {
  session_ = std::move(session);
  choices_ = std::move(choices);
  current_ = current;
  rebuild();
}

void PatchPane::ask_for_checkout() {
  const auto folder = dialogs().folder(this, "Choose the project's checkout");
  if (folder.isEmpty() || !session_) return;
  choose_checkout(session_->is_sample, folder.toStdString());
  Q_EMIT target_changed();
}

void PatchPane::rebuild() {
  if (!session_) return;
  const auto& checkout = session_->findings.target.source;
  checkout_button_->setText(
      checkout ? qt("In: " + shortened(checkout->filename().string(), 20)).replace("&", "&&")
               : "Choose checkout…");
  checkout_button_->setToolTip(tooltip(checkout.value_or("The source tree to patch").string()));
  // Until the patch has caught up with the ticks, it cannot be taken.
  copy_->setEnabled(false);
  save_->setEnabled(false);
  choices_.keep_output = keep_output_->isChecked();
  job_.start(
      [session = session_, current = current_, choices = choices_](const Observer&) {
        auto plan = plan_patch(session->findings, choices);
        if (!plan.target.source && !plan.target.style.empty() &&
            style_needs_source(plan.target.style))
          throw Error("Choose your checkout to write this change.");
        PatchAndOffers made{worded_patch(plan)};
        if (current == nullptr) return made;
        plan.items = {{current->change, current}};
        made.checked = planned_advice(plan).front();
        return made;
      },
      [this](PatchAndOffers made) {
        patch_ = std::move(made.patch);
        show_result();
        Q_EMIT remedies_checked(current_, made.checked);
      });
}

void PatchPane::show_result() {
  Names notes;
  for (const auto& question : patch_.questions) notes.push_back(question);
  for (const auto& reason : patch_.left_out) notes.push_back("Left out: " + reason);
  const auto omitted = notes.size();
  for (const auto& warning : patch_.warnings) notes.push_back("Warning: " + warning);
  diff_->setPlainText(qt(patch_.text.empty() ? join(notes, "\n") : patch_.text));
  commit_->setPlainText(qt(patch_.commit_message));
  notes_->setPlainText(qt(join(notes, "\n\n")));
  tabs_->setTabText(tabs_->indexOf(notes_),
                    notes.empty() ? "Notes" : QString("Notes (%1)").arg(notes.size()));
  summary_->setText(
      qt((patch_.text.empty() ? "Nothing to write" : counted(patch_.changes.size(), "change")) +
         (patch_.edits.empty() ? "" : " in " + counted(patch_.edits.size(), "file")) +
         (omitted == 0 ? "" : fmt::format("; {} left out, see Notes", omitted))));
  copy_->setEnabled(!patch_.text.empty());
  save_->setEnabled(!patch_.text.empty());
  if (current_ == nullptr) return;
  const auto position = patch_.positions.find(TestInBuild::of(current_->risk));
  if (position == patch_.positions.end()) return;
  const auto above = std::string_view(patch_.text).substr(0, position->second);
  diff_->verticalScrollBar()->setValue(static_cast<int>(std::ranges::count(above, '\n')));
}

/// Remembers the patch for the follow-up, after saving it if there is a file.
void PatchPane::keep(const QString& file) {
  writer_.start(
      [options = session_->options, patch = patch_, file](const Observer&) {
        Workspace workspace(options);
        if (file.isEmpty()) {
          remember_patch(workspace, patch);
          return QString("Copied the patch.");
        }
        save_patch(workspace, patch, file.toStdString());
        return QString("Saved " + file);
      },
      [this](const QString& text) { Q_EMIT message(text); });
}

}  // namespace overrun::ui
