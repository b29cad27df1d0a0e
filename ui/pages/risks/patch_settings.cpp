#include "pages/risks/patch_settings.hpp"

#include <QSettings>

namespace overrun::ui {
namespace {

constexpr auto checkout_key = "checkout";
constexpr auto sample_checkout_key = "sample_checkout";
constexpr auto style_key = "patch_style";

}  // namespace

PatchTarget chosen_target(bool is_sample) {
  const QSettings settings;
  PatchTarget target{settings.value(style_key).toString().toStdString()};
  const auto folder = settings.value(is_sample ? sample_checkout_key : checkout_key).toString();
  if (!folder.isEmpty()) target.source = folder.toStdString();
  return target;
}

void choose_checkout(bool is_sample, const Path& folder) {
  QSettings().setValue(is_sample ? sample_checkout_key : checkout_key,
                       QString::fromStdString(folder));
}

void choose_style(const std::string& style) {
  QSettings().setValue(style_key, QString::fromStdString(style));
}

void forget_passing_choices() {
  QSettings settings;
  settings.remove(sample_checkout_key);
  settings.remove(style_key);
}

}  // namespace overrun::ui
