#include "widgets/cards.hpp"

#include "widgets/words.hpp"

#include <QHBoxLayout>
#include <QLocale>

namespace overrun::ui {

CardButton::CardButton(const QString& name, Parts lines) {
  setObjectName(name);
  setProperty("kind", "card");
  setFocusPolicy(Qt::TabFocus);
  setAutoDefault(true);
  setCursor(Qt::PointingHandCursor);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* content = column(lines, gap / 2);
  content->setAttribute(Qt::WA_TransparentForMouseEvents);
  fill(this, content, {3 * gap, 2 * gap, gap, 2 * gap});
}

QSize CardButton::sizeHint() const {
  return layout()->sizeHint();
}

FigureCard::FigureCard(const QString& name)
    : CardButton(name, {{muted_label("caption"), 0},
                        {new LineLabel("figure", title_font()), 0},
                        {muted_label("note"), 0}}) {}

void FigureCard::show_figure(const QString& caption, std::optional<std::size_t> figure, Tone tone,
                             const QString& note) {
  const auto number = figure ? QLocale().toString(static_cast<qulonglong>(*figure)) : "…";
  findChild<QLabel*>("caption")->setText(caption);
  findChild<QLabel*>("figure")->setText(number);
  set_tone(findChild<QLabel*>("figure"), figure > 0U ? tone : Tone::plain);
  findChild<QLabel*>("note")->setText(note);
  findChild<QLabel*>("note")->setVisible(!note.isEmpty());
  setAccessibleName(caption + ": " + number);
  setToolTip(tooltip(caption));
}

ChoiceCard::ChoiceCard(const QString& name)
    : CardButton(name,
                 {{heading("", "title"), 0}, {muted_label("detail"), 0}, {new Pill("badge"), 0}}) {
  setCheckable(true);
}

void ChoiceCard::show_choice(const QString& title, const QString& detail, const QString& badge,
                             Tone tone) {
  findChild<QLabel*>("title")->setText(title);
  set_tone(findChild<QLabel*>("title"), isEnabled() ? Tone::plain : Tone::muted);
  findChild<QLabel*>("detail")->setText(detail);
  static_cast<Pill*>(findChild<QLabel*>("badge"))->show_text(badge, tone);
  setAccessibleName(QStringList{title, detail, badge}.join(", "));
}

int ChoiceCard::needed_width() const {
  constexpr int most_title_digits = 20;  // a longer one must not squeeze the other cards
  const int title = std::min(findChild<QLabel*>("title")->sizeHint().width(),
                             most_title_digits * fontMetrics().horizontalAdvance('0'));
  return std::max(title, findChild<QLabel*>("badge")->sizeHint().width()) + 4 * gap;
}

Chips::Chips(std::initializer_list<std::pair<const char*, QString>> chips) {
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(gap);
  for (const auto& [name, text] : chips) {
    auto* made = styled("chip", button(name, text, this, [] {}));
    made->setCheckable(true);
    group_.addButton(made, layout->count());
    layout->addWidget(made);
  }
  chip(0)->setChecked(true);
  connect(&group_, &QButtonGroup::idToggled, this, [this](int index, bool is_on) {
    if (is_on) Q_EMIT changed(index);
  });
}

}  // namespace overrun::ui
