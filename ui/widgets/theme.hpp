// All colours, sizes of text and spacing, in light and dark.
#pragma once

#include "model/run.hpp"

#include <QColor>
#include <QFont>
#include <QIcon>

namespace overrun::ui {

/// What a colour means. Each comes with a shape or a word too.
enum class Tone { plain, muted, accent, passed, good, near_limit, failure, timeout };
enum class Surface { window, sidebar, card, border, outline, selection };

QColor colour(Tone tone);
QColor colour(Surface surface);
/// A faint one, to stand behind text of that tone.
QColor ground(Tone tone);
QColor faded(QColor solid, double opacity);
/// For things that only need telling apart, such as cases. They repeat after `series_colour_count`.
QColor series_colour(std::size_t index);
inline constexpr std::size_t series_colour_count = 6;
/// As the style sheet knows it.
const char* name_of(Tone tone);
using overrun::name_of;

/// The unit of all margins and spacing, in pixels.
inline constexpr int gap = 4;

QFont small_font();
QFont bold_font();
QFont title_font();
QFont fixed_font();

/// One of icons/, in the colour of the text, or in the accent while its button is checked.
QIcon icon(const QString& name);

/// `light`, `dark`, or anything else to follow the system. The choice returns on restart.
void choose_theme(const QString& name);
QString chosen_theme();

}  // namespace overrun::ui
