#include "shell/view.hpp"

#include "base/error.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {
namespace {

std::string kind_of_chip(const std::string& chip) {
  return chip.substr(0, chip.find('='));
}

}  // namespace

Filter View::filter(Day last_day) const {
  Filter result{.project = project, .from = from, .to = to};
  if (nights > 0) result.from = DayRange::ending(last_day, nights).first;
  const std::map<std::string, std::string*> globs{
      {"build", &result.build}, {"site", &result.site}, {"test", &result.test}};
  Names facets;
  for (const auto& chip : chips) {
    const auto glob = globs.find(kind_of_chip(chip));
    if (glob == globs.end()) {
      facets.push_back(chip);
    } else {
      *glob->second = chip.substr(chip.find('=') + 1);
    }
  }
  result.facets = Selector(join(facets, ","));
  if (result.facets.is_dated()) throw UsageError("choose dates with the calendar");
  return result;
}

View View::with_chip(const std::string& chip) const {
  auto changed = *this;
  std::erase_if(changed.chips,
                [&](const std::string& old) { return kind_of_chip(old) == kind_of_chip(chip); });
  changed.chips.push_back(chip);
  return changed;
}

QVariantMap View::saved() const {
  const auto text_of = [](std::optional<Day> day) { return day ? qt(day_text(*day)) : ""; };
  return {{"sample", is_sample},   {"project", qt(project)}, {"nights", nights},
          {"from", text_of(from)}, {"to", text_of(to)},      {"chips", qt(join(chips, "\n"))}};
}

View View::restore(const QVariantMap& saved) {
  const auto text = [&](const char* key) { return saved[key].toString().toStdString(); };
  return {saved["sample"].toBool(), text("project"),       saved["nights"].toInt(),
          parse_day(text("from")),  parse_day(text("to")), split(text("chips"), "\n")};
}

}  // namespace overrun::ui
