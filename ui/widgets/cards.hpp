// Buttons that stand in a row, of which one may be chosen.
#pragma once

#include "widgets/widgets.hpp"

#include <QButtonGroup>

namespace overrun::ui {

/// A card that can be pressed.
class CardButton : public QPushButton {
 public:
  QSize sizeHint() const override;
  QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

 protected:
  CardButton(const QString& name, Parts lines);
};

/// One headline figure.
class FigureCard : public CardButton {
 public:
  explicit FigureCard(const QString& name);
  /// A figure of zero is never coloured. An empty one is not known yet.
  void show_figure(const QString& caption, std::optional<std::size_t> figure, Tone tone,
                   const QString& note = {});
};

/// One choice: what it is, what it brings, and what it costs.
class ChoiceCard : public CardButton {
 public:
  explicit ChoiceCard(const QString& name);
  void show_choice(const QString& title, const QString& detail, const QString& badge, Tone tone);
  /// For its title and its badge.
  int needed_width() const;
};

/// Small switches between the views of a card.
class Chips : public QWidget {
  Q_OBJECT

 public:
  /// Each has a name and a text. The first is chosen.
  explicit Chips(std::initializer_list<std::pair<const char*, QString>> chips);
  int chosen() const { return group_.checkedId(); }
  QAbstractButton* chip(int index) const { return group_.button(index); }

 Q_SIGNALS:
  void changed(int index);

 private:
  QButtonGroup group_;
};

}  // namespace overrun::ui
