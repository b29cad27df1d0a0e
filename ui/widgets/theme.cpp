#include "widgets/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QSettings>
#include <QSvgRenderer>

#include <array>
#include <mutex>
#include "widgets/style.hpp"

namespace overrun::ui {
namespace {

struct ThemeColour {
  const char* name;
  QRgb light;
  QRgb dark;
};

// In the order of the enums.
constexpr std::array tone_colours{
    ThemeColour{"plain", 0x1b2430, 0xe6e9ee},   ThemeColour{"muted", 0x636d7a, 0x9aa4b1},
    ThemeColour{"accent", 0x2563c9, 0x7aabff},  ThemeColour{"passed", 0x8fb4ee, 0x4f78b8},
    ThemeColour{"good", 0x0f7d5a, 0x4fcb9d},    ThemeColour{"near_limit", 0xa06a00, 0xe8b646},
    ThemeColour{"failure", 0x8747b2, 0xc79aee}, ThemeColour{"timeout", 0xc73e09, 0xff8654}};
constexpr std::array surface_colours{
    ThemeColour{"window", 0xf4f5f7, 0x17191d},  ThemeColour{"sidebar", 0xebedf0, 0x1c1f24},
    ThemeColour{"card", 0xffffff, 0x23272e},    ThemeColour{"border", 0xdfe2e7, 0x343a44},
    ThemeColour{"outline", 0xc5cbd3, 0x4c5460}, ThemeColour{"selection", 0xe6eefc, 0x2b3a55}};

bool is_dark_theme = false;

QColor in_theme(const ThemeColour& entry) {
  return {is_dark_theme ? entry.dark : entry.light};
}

QByteArray resource(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString style_sheet() {
  auto sheet = QString::fromUtf8(resource(":/widgets/theme.qss"));
  for (std::size_t i = 0; i < tone_colours.size(); ++i) {
    const auto name = QString("@") + tone_colours[i].name;
    sheet.replace(name + "_ground", ground(static_cast<Tone>(i)).name(QColor::HexArgb));
    sheet.replace(name, in_theme(tone_colours[i]).name());
  }
  for (const auto& surface : surface_colours)
    sheet.replace(QString("@") + surface.name, in_theme(surface).name());
  return sheet;
}

QPalette theme_palette() {
  QPalette palette(colour(Surface::card), colour(Surface::window));
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colour(Tone::plain));
    palette.setColor(QPalette::Disabled, role, colour(Tone::muted));
  }
  palette.setColor(QPalette::Base, colour(Surface::card));
  palette.setColor(QPalette::AlternateBase, colour(Surface::window));
  palette.setColor(QPalette::PlaceholderText, colour(Tone::muted));
  palette.setColor(QPalette::Highlight, colour(Tone::accent));
  palette.setColor(QPalette::HighlightedText, colour(Surface::card));
  palette.setColor(QPalette::Link, colour(Tone::accent));
  return palette;
}

QFont scaled_font(double factor) {
  auto font = QApplication::font();
  font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
  return font;
}

/// Tints a drawing each time that it is painted, so that it follows the theme.
class TintedIcon : public QIconEngine {
 public:
  explicit TintedIcon(QByteArray svg) : svg_(std::move(svg)) {}

  QIconEngine* clone() const override { return new TintedIcon(svg_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
    constexpr auto drawn_in = "#808a97";
    auto tint = colour(state == QIcon::On ? Tone::accent : Tone::plain);
    if (mode == QIcon::Disabled) tint = colour(Surface::outline);
    QSvgRenderer(QByteArray(svg_).replace(drawn_in, tint.name().toLatin1())).render(painter, area);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap image(size);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    paint(&painter, image.rect(), mode, state);
    return image;
  }

 private:
  QByteArray svg_;
};

}  // namespace

QColor colour(Tone tone) {
  return in_theme(tone_colours.at(static_cast<std::size_t>(tone)));
}

QColor colour(Surface surface) {
  return in_theme(surface_colours.at(static_cast<std::size_t>(surface)));
}

QColor ground(Tone tone) {
  return faded(colour(tone), is_dark_theme ? 0.18 : 0.12);
}

QColor faded(QColor solid, double opacity) {
  solid.setAlphaF(static_cast<float>(opacity));
  return solid;
}

QColor series_colour(std::size_t index) {
  // None is the colour of a timeout or a failure.
  constexpr std::array<QRgb, series_colour_count> colours{0x2f6fd0, 0x8fc1f0, 0x2a9d8f,
                                                          0xa5d6a7, 0x7f6a4f, 0xd4bf94};
  return {colours[index % colours.size()]};
}

const char* name_of(Tone tone) {
  return tone_colours.at(static_cast<std::size_t>(tone)).name;
}

QFont small_font() {
  return scaled_font(0.92);
}

QFont bold_font() {
  auto font = QApplication::font();
  font.setBold(true);
  return font;
}

QFont title_font() {
  auto font = scaled_font(1.45);
  font.setBold(true);
  return font;
}

QFont fixed_font() {
  auto font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSizeF(small_font().pointSizeF());
  return font;
}

QIcon icon(const QString& name) {
  return QIcon(new TintedIcon(resource(":/icons/" + name + ".svg")));
}

void choose_theme(const QString& name) {
  static const bool is_system_dark = QApplication::palette().window().color().lightness() <
                                     QApplication::palette().windowText().color().lightness();
  static std::once_flag styled;
  std::call_once(styled, [] { QApplication::setStyle(new Style); });
  QSettings().setValue("theme", name);
  is_dark_theme = name == "dark" || (name != "light" && is_system_dark);
  QApplication::setPalette(theme_palette());
  qApp->setStyleSheet(style_sheet());
}

QString chosen_theme() {
  return QSettings().value("theme", "system").toString();
}

}  // namespace overrun::ui
