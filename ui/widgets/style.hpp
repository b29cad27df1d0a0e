#pragma once

#include <QProxyStyle>

namespace overrun::ui {

/// Fusion, as other styles ignore the palette. Outside menus, it underlines a shortcut's letter
/// only while Alt is held.
class Style : public QProxyStyle {
 public:
  Style();

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool is_alt_held_ = false;
};

}  // namespace overrun::ui
