#include "pages/changes/changes_page.hpp"

#include "base/embedded.hpp"
#include "pages/changes/losses.hpp"
#include "pages/timeouts/advice_words.hpp"
#include "report/advice_text.hpp"
#include "report/follow_up_text.hpp"
#include "shell/project_form.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/output_view.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"
#include "workspace/patching.hpp"

#include <QActionGroup>
#include <QMenu>
#include <QPlainTextEdit>
#include "pages/changes/trial_card.hpp"
#include "pages/parts/local_folder.hpp"

namespace overrun::ui {
namespace {

/// The scripts that are the same in every project go last.
std::vector<FileEdit> in_reading_order(std::vector<FileEdit> edits) {
  std::ranges::stable_partition(edits, [](const FileEdit& edit) {
    return edit.before ||
           !embedded_files().contains("patch/" + Path(edit.path).filename().string());
  });
  return edits;
}

Cell verdict_cell(const FollowUp& result) {
  const auto cell = [&](Tone tone, const QString& text) {
    return Cell{marked(tone, text), static_cast<double>(tone), tone, qt(follow_up_text(result))};
  };
  switch (result.effect) {
    case Effect::waiting: return cell(Tone::muted, QObject::tr("Waiting"));
    case Effect::unknown: return cell(Tone::muted, QObject::tr("Cannot tell"));
    case Effect::not_in_effect: return cell(Tone::near_limit, QObject::tr("Not in effect"));
    case Effect::in_effect: break;
  }
  return result.timeouts > 0 ? cell(Tone::timeout, QObject::tr("Still times out"))
                             : cell(Tone::good, QObject::tr("Worked"));
}

Cell since_then_cell(const FollowUp& result) {
  if (!result.seconds)
    return {result.effect == Effect::waiting ? QObject::tr("no run yet") : "", {}, Tone::muted};
  return {plural(static_cast<std::size_t>(result.runs), QObject::tr("%1 in %n run"),
                 QObject::tr("%1 in %n runs"))
              .arg(seconds_label(*result.seconds)),
          result.seconds};
}

}  // namespace

ChangesPage::ChangesPage(const Context& context)
    : Page(PageId::changes, context),
      headline_(title_label("headline")),
      left_out_(new Notice("left_out", Tone::near_limit)),
      changes_(new TableOf<const Advice*>("changes", tr("Changes to put into the patch"),
                                          Table::Rows::two_lines)),
      sum_of_losses_(plain_label("sum_of_losses")),
      losses_(plain_label("losses")),
      texts_(new Chips({{"show_message", tr("Commit &message")}, {"show_warnings", ""}})),
      text_(text_box("patch_text", tr("The commit message, or the warnings"))),
      diff_(new OutputView),
      trial_(new TrialCard),
      earlier_(new TableOf<const FollowUp*>("earlier", tr("Earlier patches"))),
      earlier_card_(card({{heading(tr("Earlier patches")), 0}, {earlier_, 1}})) {
  diff_->setObjectName("diff");
  diff_->setAccessibleName(tr("The patch"));
  auto* patch = splitter(
      "changes", Qt::Horizontal,
      {{make_side(), 40},
       {splitter("patch_and_trial", Qt::Vertical, {{trial_, 35}, {card({{diff_, 1}}), 65}}), 60}});
  set_content(
      column(
          {{make_header(), 0},
           {left_out_, 0},
           {splitter("changes_and_earlier", Qt::Vertical, {{patch, 76}, {earlier_card_, 24}}), 1}}),
      changes_);

  connect(changes_, &Table::ticked, this, [this](std::size_t index, int /*column*/, bool is_on) {
    context_.choices.pick({changes_->rows()[index]}, is_on);
  });
  connect(changes_, &Table::picked_by_user, this, [this] {
    const auto& risk = (*changes_->current_row())->risk;
    context_.navigator.note({id(), risk.test, risk.build});
    scroll_to_current();
  });
  connect(changes_, &Table::opened, this, [this] {
    const auto& risk = (*changes_->current_row())->risk;
    context_.navigator.go({PageId::timeouts, risk.test, risk.build});
  });
  connect(&trial_->job(), &Job::running_changed, this,
          [this](bool is_running) { try_->setText(is_running ? tr("S&top trying") : tr("&Try")); });
  connect(trial_, &TrialCard::wants_another_folder, this, [this] {
    if (choose_build_folder(this, *session_)) try_out();
  });
  connect(texts_, &Chips::changed, this, &ChangesPage::show_text);
  connect(&context_.choices, &Choices::changed, this, [this] {
    applied_message_.clear();
    if (!isVisible()) return show_session(session_);
    changes_->refresh();
    draft_patch();
  });
  connect(&job_, &Job::failed, this, [this] { show_draft({}); });
}

QWidget* ChangesPage::make_header() {
  checkout_ = link_button("checkout", "", this, [this] { choose_checkout(this, context_.loader); });
  try_ = button("try_patch", tr("&Try"), this, [this] {
    if (trial_->job().is_running()) return trial_->job().cancel();
    try_out();
  });
  try_->setToolTip(tr("Runs the changed tests in your build folder, and changes no file"));
  copy_ = button("copy_patch", tr("&Copy"), this, [this] {
    copy_text(qt(patch_.text));
    context_.loader.edit([patch = patch_](Workspace& workspace) {
      remember_patch(workspace, patch);
      return tr("Copied the patch.");
    });
  });
  save_ = button("save_patch", tr("Save patch…"), this, [this] { save(); });
  apply_ = styled("primary", button("apply_patch", "", this, [this] { apply(); }));
  auto* save_keys = new QAction(this);
  save_keys->setShortcut(QKeySequence::Save);
  addAction(save_keys);
  connect(save_keys, &QAction::triggered, save_, &QPushButton::click);
  return row(
      {{headline_, 0},
       {checkout_, 0},
       {nullptr, 1},
       {menu_button("patch_options", tr("&Options"), [this](QMenu* menu) { offer_options(menu); }),
        0},
       {try_, 0},
       {copy_, 0},
       {save_, 0},
       {apply_, 0}});
}

QWidget* ChangesPage::make_side() {
  auto* all = link_button("pick_all", tr("All fixes"), this, [this] {
    auto fixes = changes_->rows();
    std::erase_if(fixes, [this](const Advice* advice) {
      return only_puts_back(context_.choices.change_for(*advice));
    });
    context_.choices.pick(fixes, true);
  });
  auto* none = link_button("pick_none", tr("Non&e"), this,
                           [this] { context_.choices.pick(changes_->rows(), false); });
  changes_->set_empty_text(tr("No remedy is advised or chosen.\nTimeouts shows what is known."));
  losses_->setFont(small_font());
  set_tone(losses_, Tone::near_limit);
  text_->setProperty("kind", "bare");
  text_->setFont(fixed_font());

  auto* copy =
      link_button("copy_message", tr("Copy"), this, [this] { copy_text(text_->toPlainText()); });
  return column(
      {{card({{row({{heading(tr("Changes")), 1}, {all, 0}, {none, 0}}), 0}, {changes_, 1}}), 3},
       {card({{heading(tr("What is lost")), 0}, {sum_of_losses_, 0}, {losses_, 0}}), 0},
       {card({{row({{texts_, 0}, {nullptr, 1}, {copy, 0}}), 0}, {text_, 1}}), 2}});
}

void ChangesPage::offer_options(QMenu* menu) {
  auto styles = patch_styles();
  styles.emplace(styles.begin());
  for (const auto& style : styles) {
    auto* action = menu->addAction(
        style.empty() ? tr("The style that fits the checkout") : tr("Style: %1").arg(qt(style)),
        this, [this, style] {
          auto settings = session_->settings;
          settings.target.style = style;
          context_.loader.save_settings(settings);
        });
    action->setCheckable(true);
    action->setChecked(style == session_->settings.target.style);
  }
  menu->addSeparator();
  auto* keep =
      menu->addAction(tr("&Keep the whole output of passing tests"), this, [this](bool is_on) {
        keeps_output_ = is_on;
        draft_patch();
      });
  keep->setCheckable(true);
  keep->setChecked(keeps_output_);
  menu->addAction(tr("Name a build's &ini section…"), this, &ChangesPage::ask_for_ini_section)
      ->setEnabled(changes_->current_row() != nullptr);
}

void ChangesPage::ask_for_ini_section() {
  const auto build = (*changes_->current_row())->risk.build;
  ask(this, tr("The section of %1").arg(qt(build)), {{tr("&Section of config-specs.ini")}},
      [this, build](const Names& answers) {
        context_.loader.edit([build, answers](Workspace& workspace) {
          workspace.set_ini_section(build, answers[0]);
          return tr("The section is in %1").arg(qt(workspace.policy_path().string()));
        });
      });
}

bool ChangesPage::needs_checkout() const {
  const auto& target = session_->findings.target;
  return !target.source && (target.style.empty() || style_needs_source(target.style));
}

void ChangesPage::load() {
  const auto& source = session_->findings.target.source;
  checkout_->setText(source ? literal(tr("in %1 · choose another checkout")
                                          .arg(qt(shortened(source->filename().string(), 30))))
                            : "");
  checkout_->setToolTip(tooltip(qt(source.value_or("").string())));
  checkout_->setVisible(source.has_value());
  apply_->setText(needs_checkout() ? tr("Choose your checkout…") : tr("&Apply"));
  list_changes();
  list_earlier_patches();
  draft_patch();
}

void ChangesPage::select(const Place& place) {
  changes_->select_if([&](const Advice* advice) {
    return advice->risk.test == place.test && advice->risk.build == place.build;
  });
}

void ChangesPage::list_changes() {
  auto rows = session_->findings.advice;
  std::erase_if(rows, [this](const Advice* advice) {
    return !context_.choices.change_for(*advice).is_edit();
  });
  const auto cell = [this, &session = *session_](const Advice* advice) {
    const auto change = context_.choices.change_for(*advice);
    auto what = remedy_title(*advice, change);
    if (change.forecast && change.scope() != Scope::test)
      what += " → " + seconds_label(change.forecast->seconds);
    const bool is_picked = context_.choices.is_picked(*advice);
    if (is_picked && !needs_checkout() && !job_.is_running() &&
        !patch_.positions.contains(TestInBuild::of(advice->risk)))
      what = tr("not in this patch");
    return Cell{.text = qt(change.test),
                .tip = qt(change.test + "\n" + change.build + "\n") + what,
                .note = session.short_build(change.build) + " · " + what,
                .ticked = is_picked};
  };
  changes_->show_rows(std::move(rows), {{tr("Tick to put into the patch"), ColumnKind::name, cell}},
                      session_);
}

void ChangesPage::list_earlier_patches() {
  using Row = const FollowUp*;
  earlier_card_->setVisible(!session_->follow_ups.empty());
  earlier_->show_rows(
      pointers_to(session_->follow_ups),
      {{tr("Made after"), ColumnKind::fixed,
        [](Row result) {
          return Cell{night_label(day_of(result->change.newest_run)),
                      epoch_seconds(result->change.newest_run)};
        },
        tr("The last run that the patch knew of")},
       {tr("Test"), ColumnKind::name,
        [](Row result) { return test_link(result->change.test, result->change.build); }},
       {tr("Build"), ColumnKind::name,
        [&session = *session_](Row result) {
          return Cell{session.short_build(result->change.build)};
        }},
       {tr("Change"), ColumnKind::text,
        [](Row result) { return Cell{qt(change_title(result->change))}; }},
       {tr("Forecast"), ColumnKind::number,
        [](Row result) {
          return result->change.forecast
                     ? time_cell(Status::passed, result->change.forecast->seconds)
                     : Cell();
        }},
       {tr("Since then"), ColumnKind::fixed, [](Row result) { return since_then_cell(*result); }},
       {tr("Result"), ColumnKind::pill, [](Row result) { return verdict_cell(*result); }}},
      session_);
}

void ChangesPage::draft_patch() {
  constexpr qsizetype most_losses = 3;
  // Until the patch has caught up with the ticks, it cannot be taken.
  for (auto* each : {copy_, save_, apply_}) each->setEnabled(false);
  auto plan = context_.choices.plan(session_->findings);
  plan.keep_output = keeps_output_;
  trial_->keep_only_for(plan);
  try_->setEnabled(context_.choices.count_picked(session_->findings) > 0);
  fetch(
      [session = session_, plan, is_writable = !needs_checkout()](const Observer&) {
        Draft draft;
        auto written = plan.items;
        if (is_writable) {
          draft.patch = worded_patch(plan);
          draft.listing = diff_listing(in_reading_order(draft.patch.edits));
          if (draft.patch.edits.empty() && !draft.patch.text.empty())
            draft.listing = {std::make_shared<const OutputText>(draft.patch.text)};
          std::erase_if(written, [&](const PatchItem& item) {
            return !draft.patch.positions.contains(TestInBuild::of(item.advice->risk));
          });
        }
        if (written.empty()) return draft;
        QStringList weighty;
        for (const auto& loss : losses_of(written, *session)) {
          if (loss.needs_a_look) {
            weighty.append("● " + loss.text);
          } else {
            draft.sum_of_losses = loss.text;
          }
        }
        draft.losses = weighty.join('\n');
        return draft;
      },
      [this](Draft draft) {
        auto lines = draft.losses.split('\n');
        losses_->setToolTip(tooltip(draft.losses));
        if (lines.size() > most_losses)
          draft.losses =
              lines.first(most_losses - 1).join('\n') + "\n" +
              tr("● and %1 more: point here to read them").arg(lines.size() - most_losses + 1);
        show_draft(std::move(draft));
      });
}

void ChangesPage::show_draft(Draft draft) {
  // Once the patch is applied there is none, but its message is still to be committed.
  if (draft.patch.text.empty()) draft.patch.commit_message = applied_message_;
  patch_ = std::move(draft.patch);
  changes_->refresh();
  const auto picked = context_.choices.count_picked(session_->findings);
  QStringList left_out;
  for (const auto& question : patch_.questions) left_out.append(qt(question));
  for (const auto& reason : patch_.left_out) left_out.append(tr("Left out: %1").arg(qt(reason)));
  if (!patch_.questions.empty() && patch_.style == "ini")
    left_out.prepend(tr("To answer, choose Options, “Name a build's ini section”."));
  left_out_->show_lines(left_out);

  auto headline = plural(patch_.changes.size(), tr("%n change"), tr("%n changes"));
  if (!patch_.edits.empty())
    headline = plural(patch_.edits.size(), tr("%1 in %n file"), tr("%1 in %n files")).arg(headline);
  if (patch_.text.empty())
    headline = left_out.isEmpty() ? tr("The checkout has these changes already")
                                  : tr("These changes cannot be written");
  if (patch_.text.empty() && !applied_message_.empty() && !left_out.isEmpty())
    headline = tr("The patch is applied, but some changes were left out");
  if (needs_checkout()) headline = tr("Choose your checkout to write this patch");
  if (picked == 0 && patch_.text.empty()) headline = tr("No change is picked");
  headline_->setText(headline);
  diff_->set_empty_text(
      needs_checkout()
          ? tr("The patch will show here once Overrun can read your project's CMake files.")
          : tr("There is nothing to write."));
  diff_->show_listing(std::move(draft.listing));
  if (changes_->current() > 0U) scroll_to_current();
  for (const auto& [label, text] :
       {std::pair{sum_of_losses_, draft.sum_of_losses}, {losses_, draft.losses}}) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
  }
  sum_of_losses_->parentWidget()->setVisible(picked > 0 &&
                                             !(draft.sum_of_losses + draft.losses).isEmpty());
  text_->parentWidget()->setVisible(!patch_.commit_message.empty() || !patch_.warnings.empty());
  copy_->setEnabled(!patch_.text.empty());
  save_->setEnabled(!patch_.text.empty());
  save_->setText(patch_.edits.empty() && !patch_.text.empty() ? tr("Save list…")
                                                              : tr("Save patch…"));
  apply_->setEnabled(!patch_.edits.empty() || needs_checkout());
  texts_->chip(1)->setText(plural(patch_.warnings.size(), tr("%n &warning"), tr("%n &warnings")));
  show_text();
}

void ChangesPage::show_text() {
  text_->setLineWrapMode(texts_->chosen() == 0 ? QPlainTextEdit::NoWrap
                                               : QPlainTextEdit::WidgetWidth);
  text_->setPlainText(
      qt(texts_->chosen() == 0 ? patch_.commit_message : join(patch_.warnings, "\n\n")));
}

/// The comment above a change names its test, and its position tells it from that of other builds.
void ChangesPage::scroll_to_current() {
  const auto position = patch_.positions.find(TestInBuild::of((*changes_->current_row())->risk));
  if (position == patch_.positions.end()) return;
  auto rest = std::string_view(patch_.text).substr(position->second);
  const auto line = take_line(rest);
  const auto start = diff_->text().find(std::string(line) + "\n" + std::string(take_line(rest)));
  if (start != std::string_view::npos) diff_->go_to(start);
}

void ChangesPage::try_out() {
  const auto session = session_;  // results may arrive while it asks for a folder
  trial_->try_plan(session, context_.choices.plan(session->findings));
}

void ChangesPage::save() {
  const auto patch = patch_;  // results may arrive while the dialog is open
  const auto file = dialogs().new_file(this, patch.edits.empty() ? "filters.tsv" : "overrun.patch");
  if (file.isEmpty()) return;
  context_.loader.edit([patch, file](Workspace& workspace) {
    save_patch(workspace, patch, file.toStdString());
    return tr("Saved %1").arg(file);
  });
}

void ChangesPage::apply() {
  if (needs_checkout()) return choose_checkout(this, context_.loader);
  applied_message_ = patch_.commit_message;
  context_.loader.edit([patch = patch_,
                        source = *session_->findings.target.source](Workspace& workspace) {
    apply_patch(workspace, patch, source);
    return plural(patch.edits.size(), tr("Changed %n file in %1. Commit it when you are ready."),
                  tr("Changed %n files in %1. Commit them when you are ready."))
        .arg(qt(source.string()));
  });
}

}  // namespace overrun::ui
