#pragma once

class QWidget;

namespace overrun::ui {

void show_help(QWidget* parent);
void show_about(QWidget* parent);

}  // namespace overrun::ui
