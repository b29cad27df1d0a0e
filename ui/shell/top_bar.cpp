#include "shell/top_bar.hpp"

#include "shell/go_to_field.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCalendarWidget>
#include <QMenu>
#include <QProgressBar>

namespace overrun::ui {
namespace {

QString synced_text(Instant synced) {
  const auto minutes = std::chrono::floor<std::chrono::minutes>(now() - synced).count();
  if (minutes < 1) return QObject::tr("Synced just now");
  if (minutes < 60) return QObject::tr("Synced %1 min ago").arg(minutes);
  if (minutes < 48 * 60) return QObject::tr("Synced %1 h ago").arg(minutes / 60);
  return QObject::tr("Synced on %1").arg(date_label(day_of(synced)));
}

QString last_nights_text(int nights) {
  return plural(static_cast<std::size_t>(nights), QObject::tr("Last night"),
                QObject::tr("Last %n nights"));
}

QCalendarWidget* calendar_at(const char* name, Day day) {
  auto* calendar = new QCalendarWidget;
  calendar->setObjectName(name);
  calendar->setVerticalHeaderFormat(QCalendarWidget::NoVerticalHeader);
  for (const auto weekend : {Qt::Saturday, Qt::Sunday}) calendar->setWeekdayTextFormat(weekend, {});
  calendar->setSelectedDate(QDate::fromString(qt(day_text(day)), Qt::ISODate));
  return calendar;
}

Day day_in(const QCalendarWidget& calendar) {
  return Day(Days(QDate(1970, 1, 1).daysTo(calendar.selectedDate())));
}

}  // namespace

TopBar::TopBar(const Context& context)
    : context_(context),
      back_(icon_button("back", "left", tr("Back (Alt+Left)"), this,
                        [this] { context_.navigator.back(); })),
      forward_(icon_button("forward", "right", tr("Forward (Alt+Right)"), this,
                           [this] { context_.navigator.forward(); })),
      go_to_(new GoToField(context)),
      dates_(styled("chip", menu_button("dates", "", [this](QMenu* menu) { offer_dates(menu); }))),
      chips_(row({}, gap)),
      add_chip_(styled("chip", menu_button("add_filter", tr("+ Filter"),
                                           [this](QMenu* menu) { offer_chips(menu); }))),
      state_(muted_label("sync_state")),
      progress_(new QProgressBar),
      cancel_(button("cancel", tr("Cancel"), this, [this] { context_.loader.cancel(); })),
      sync_(
          button("sync_now", tr("Sync"), this, [this] { context_.loader.sync_saved_sources(); })) {
  constexpr int digits_wide = 38;
  setObjectName("top_bar");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);  // many chips must not widen the window
  go_to_->setMaximumWidth(digits_wide * fontMetrics().horizontalAdvance('0'));
  progress_->setFixedWidth(25 * gap);
  progress_->setTextVisible(false);
  cancel_->setShortcut(Qt::Key_Escape);
  fill(this,
       row({{row({{back_, 0}, {forward_, 0}}, 0), 0},
            {go_to_, 100},
            {dates_, 0},
            {chips_, 0},
            {add_chip_, 0},
            {nullptr, 1},
            {state_, 0},
            {progress_, 0},
            {cancel_, 0},
            {sync_, 0}}),
       {3 * gap, 2 * gap, 4 * gap, 2 * gap});
  order_tabs(this);

  connect(&context_.navigator, &Navigator::moved, this, &TopBar::show_view);
  connect(&context_.loader, &Loader::session_changed, this, &TopBar::show_view);
  for (const auto* job : {&context_.loader.transfer(), &context_.loader.analysis()})
    connect(job, &Job::running_changed, this, &TopBar::show_work);
  connect(&context_.loader.transfer(), &Job::progressed, this,
          [this](const QString& phase, int done, int total) {
            progress_->setRange(0, total);
            progress_->setValue(done);
            state_->setText(
                total > 0
                    ? tr("%1: %2 of %3").arg(phase, QString::number(done), QString::number(total))
                    : phase);
          });
  auto* clock = new QTimer(this);
  connect(clock, &QTimer::timeout, this, &TopBar::show_work);
  clock->start(std::chrono::minutes(1));
  show_view();
}

void TopBar::change_view(const View& view) {
  context_.navigator.go(context_.navigator.place(), view);
}

void TopBar::offer_dates(QMenu* menu) {
  const int usual = context_.loader.session()->policy.window_days;
  const auto current = context_.navigator.view();
  auto* presets = new QActionGroup(menu);
  for (const int nights : std::set{1, 7, usual, 30, 90}) {
    auto view = current;
    view.from = view.to = std::nullopt;
    view.nights = nights == usual ? 0 : nights;
    auto* action =
        menu->addAction(last_nights_text(nights), this, [this, view] { change_view(view); });
    presets->addAction(action)->setCheckable(true);
    action->setChecked(view == current);
  }
  menu->addSeparator();
  menu->addAction(tr("&Choose dates…"), this, &TopBar::ask_for_dates);
}

void TopBar::ask_for_dates() {
  const auto days = context_.loader.session()->history().days;
  auto* first = calendar_at("first_night", days.first);
  auto* last = calendar_at("last_night", days.last);
  auto* content = row({{column({{label_for(tr("&First night"), first), 0}, {first, 1}}), 1},
                       {column({{label_for(tr("&Last night"), last), 0}, {last, 1}}), 1}},
                      4 * gap);
  open_dialog(this, tr("Choose dates"), content, [this, first, last] {
    auto view = context_.navigator.view();
    view.nights = 0;
    view.from = std::min(day_in(*first), day_in(*last));
    view.to = std::max(day_in(*first), day_in(*last));
    change_view(view);
  });
}

void TopBar::offer_chips(QMenu* menu) {
  std::map<std::string, std::set<std::string>> values;
  for (const auto& [name, build] : context_.loader.session()->findings.builds) {
    values["build"].insert(name);
    values["site"].insert(build.sites.begin(), build.sites.end());
    for (const auto& [key, value] : build.rule.facets) values[key].insert(value);
  }
  for (const auto& [key, known] : values) {
    auto* choices = menu->addMenu(literal(qt(key)));
    for (const auto& value : known) {
      choices->addAction(literal(qt(value)), this, [this, chip = key + "=" + value] {
        change_view(context_.navigator.view().with_chip(chip));
      });
    }
  }
  menu->addSeparator();
  menu->addAction(tr("&Builds whose name has…"), this,
                  [this] { ask_for_glob(tr("Filter builds"), "build"); });
  menu->addAction(tr("&Tests whose name has…"), this,
                  [this] { ask_for_glob(tr("Filter tests"), "test"); });
}

void TopBar::ask_for_glob(const QString& title, const std::string& kind) {
  ask(this, title, {{tr("&Part of the name, or a pattern with *")}},
      [this, kind](const Names& answers) {
        const auto glob = contains(answers[0], "*") ? answers[0] : "*" + answers[0] + "*";
        if (!answers[0].empty())
          change_view(context_.navigator.view().with_chip(kind + "=" + glob));
      });
}

void TopBar::show_view() {
  constexpr int digits_for_all_chips = 44;
  constexpr int least_digits = 6;
  const auto& view = context_.navigator.view();
  const auto& session = context_.loader.session();
  const bool has_results = session && !session->is_empty();
  back_->setEnabled(context_.navigator.can_go_back());
  forward_->setEnabled(context_.navigator.can_go_forward());
  for (auto* part : std::initializer_list<QWidget*>{go_to_, dates_, add_chip_})
    part->setVisible(has_results);
  chips_->setVisible(has_results && !view.chips.empty());
  show_work();
  if (!has_results) return;
  auto dates = last_nights_text(view.nights > 0 ? view.nights : session->policy.window_days);
  if (view.to)
    dates = view.from ? tr("%1 to %2").arg(night_label(*view.from), date_label(*view.to))
                      : tr("Up to %1").arg(date_label(*view.to));
  dates_->setText(dates);
  dates_->setToolTip(tr("%1 to %2")
                         .arg(date_label(session->history().days.first),
                              date_label(session->history().days.last)));

  if (std::exchange(shown_chips_, view.chips) == view.chips) return;
  for (auto* old : chips_->findChildren<QPushButton*>()) {
    old->hide();
    old->deleteLater();
  }
  for (const auto& chip : view.chips) {
    const int digits =
        std::max(digits_for_all_chips / static_cast<int>(view.chips.size()), least_digits);
    const auto text = fontMetrics().elidedText(qt(chip), Qt::ElideMiddle,
                                               digits * fontMetrics().horizontalAdvance('0'));
    auto* made = styled("chip", button("filter_chip", literal(text) + "  ✕", chips_, [this, chip] {
                          auto without = context_.navigator.view();
                          std::erase(without.chips, chip);
                          change_view(without);
                        }));
    made->setCheckable(true);
    made->setChecked(true);
    made->setToolTip(tooltip(tr("Remove the filter %1").arg(qt(chip))));
    chips_->layout()->addWidget(made);
  }
  order_tabs(this);
}

void TopBar::show_work() {
  const auto& loader = context_.loader;
  const auto& session = loader.session();
  const bool is_loading = loader.transfer().is_running();
  cancel_->setVisible(is_loading);
  sync_->setVisible(!is_loading && session && session->has_sources);
  if (progress_->isHidden() || !is_loading) progress_->setRange(0, 0);
  progress_->setVisible(is_loading || loader.analysis().is_running());
  if (is_loading) return;
  state_->setText(session && session->synced ? synced_text(*session->synced) : "");
  if (context_.navigator.view().is_sample) state_->setText(tr("Sample data"));
}

}  // namespace overrun::ui
