#include "shell/sidebar.hpp"

#include "report/news.hpp"
#include "shell/page_list.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"
#include "workspace/sample.hpp"

#include <QActionGroup>
#include <QBoxLayout>
#include <QMenu>

namespace overrun::ui {

Sidebar::Sidebar(const Context& context, const QList<QAction*>& settings, QAction* help)
    : context_(context),
      project_(menu_button("project", "", [this](QMenu* menu) { offer_projects(menu); })) {
  constexpr int digits_wide = 22;
  setObjectName("sidebar");
  setFixedWidth(digits_wide * fontMetrics().horizontalAdvance('0'));
  project_->setAccessibleName(tr("Project"));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(2 * gap, 2 * gap, 2 * gap + 1, 2 * gap);
  layout->setSpacing(gap / 2);
  layout->addWidget(project_);
  layout->addSpacing(2 * gap);
  for (const auto& entry : page_list()) {
    if (entry.title == nullptr) continue;
    auto* made =
        styled("page", button("", "  " + entry.translated_title(), this,
                              [this, id = entry.id] { context_.navigator.switch_to(id); }));
    made->setObjectName(QString("to_") + entry.name);
    made->setIcon(icon(entry.name));
    made->setCheckable(true);
    made->setToolTip(QKeySequence(QString("Ctrl+%1").arg(buttons_.size() + 1))
                         .toString(QKeySequence::NativeText));
    counts_[entry.id] = new Pill("count");
    auto* badge = row({{nullptr, 1}, {counts_[entry.id], 0}});
    badge->setAttribute(Qt::WA_TransparentForMouseEvents);
    fill(made, badge, {0, 0, 2 * gap, 0});
    made->layout()->setSizeConstraint(QLayout::SetNoConstraint);
    layout->addWidget(buttons_[entry.id] = made);
  }
  layout->addStretch();
  layout->addWidget(
      styled("quiet", menu_button("settings", " " + tr("Sources and settings"),
                                  [settings](QMenu* menu) { menu->addActions(settings); })));
  layout->addWidget(
      styled("quiet", button("to_help", tr("Help"), this, [help] { help->trigger(); })));

  connect(&context_.navigator, &Navigator::moved, this, &Sidebar::show_place);
  connect(&context_.loader, &Loader::session_changed, this, &Sidebar::show_session);
  connect(&context_.choices, &Choices::changed, this, &Sidebar::show_counts);
  connect(&context_.marks, &ReadMarks::changed, this, &Sidebar::show_counts);
  show_place();
}

void Sidebar::offer_projects(QMenu* menu) {
  const auto offer = [&](const QString& text, const Place& place, const View& view) {
    return menu->addAction(text, this, [this, place, view] { context_.navigator.go(place, view); });
  };
  const auto current = context_.navigator.view();
  const auto& session = context_.loader.session();
  auto* projects = new QActionGroup(menu);
  for (const auto& project : session ? session->projects : Names()) {
    auto* action =
        projects->addAction(offer(literal(qt(project)), {}, {current.is_sample, project}));
    action->setCheckable(true);
    action->setChecked(project == session->view.project);
  }
  menu->addSeparator();
  offer(tr("&Add results…"), {PageId::start}, current);
  if (!current.is_sample) {
    offer(tr("Show the &sample"), {}, {.is_sample = true});
    return;
  }
  offer(tr("&Leave the sample"), {}, {});
  menu->addSection(tr("Stories in the sample"));
  for (const auto& story : sample_cases)
    offer(qt(story.title), {PageId::failures},
          {.is_sample = true,
           .project = std::string(story.project),
           .to = parse_day(story.last_day)});
}

void Sidebar::show_place() {
  const auto& session = context_.loader.session();
  const bool has_results = session && !session->is_empty();
  const auto page = context_.navigator.place().page;
  for (const auto& [id, made] : buttons_) {
    made->setEnabled(has_results);
    made->setChecked(has_results && id == (page == PageId::test ? PageId::tests : page));
  }
}

void Sidebar::show_session() {
  const auto session = context_.loader.session();
  const auto name = session->is_empty() ? tr("No project") : qt(session->view.project);
  // Qt ignores the left padding of a button that has a menu.
  project_->setText(
      "  " +
      literal(QFontMetrics(bold_font()).elidedText(name, Qt::ElideMiddle, width() - 14 * gap)));
  show_place();
  show_counts();
  if (session->is_empty()) {
    job_.abandon();
    open_failures_.clear();
    return show_counts();
  }
  job_.start(
      [session](const Observer& observer) {
        std::vector<Names> open;
        for (const auto& group : session->failures(observer)->groups) {
          if (is_open_failure(group)) open.push_back(news_keys(group));
        }
        return open;
      },
      [this](std::vector<Names> open) {
        open_failures_ = std::move(open);
        show_counts();
      });
}

void Sidebar::show_counts() {
  const auto show = [this](PageId page, std::size_t count, Tone tone) {
    const auto text = count == 0 ? "" : QString::number(count);
    counts_[page]->show_text(text, tone);
    buttons_[page]->setAccessibleDescription(text);
  };
  const auto& findings = context_.loader.session()->findings;
  std::set<std::string_view> timing_out;
  for (const auto* advice : findings.advice) {
    if (advice->risk.times_out()) timing_out.insert(advice->risk.test);
  }
  const auto awake = std::ranges::count_if(
      open_failures_, [&](const Names& keys) { return !context_.marks.is_snoozed(keys); });
  show(PageId::timeouts, timing_out.size(), Tone::timeout);
  show(PageId::failures, static_cast<std::size_t>(awake), Tone::failure);
  show(PageId::changes, context_.choices.count_picked(findings), Tone::accent);
}

}  // namespace overrun::ui
