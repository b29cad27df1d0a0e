#include "patch/filter_style.hpp"

#include "base/overloaded.hpp"

namespace overrun {

std::string filter_line(const PatchItem& item) {
  const auto refuse = []() -> std::string { throw Inexpressible("a filter cannot express it"); };
  const auto how = std::visit(
      Overloaded{
          [&](const ChangeCases& cases) {
            refuse_filter_of_part(item);
            const auto& framework = framework_of(item);
            const auto& filter = item.advice->invocation.filter;
            auto arguments = filter.empty() ? framework.arguments_for_first_filter() : Names();
            arguments.push_back(std::string(framework.filter_flag()) +
                                changed_filter(framework, filter, cases));
            return join(arguments, " ");
          },
          [&](const Split& split) {
            if (!split.moved.empty())
              throw Inexpressible("a split by case times needs your checkout");
            return framework_of(item).shard_settings(split.parts).value_or("");
          },
          [&](const TimeCases&) { return std::string(framework_of(item).timing_setting()); },
          [](const DisableType& type) { return fmt::format("-D{}=OFF", type.option); },
          [&](const NoEdit&) { return refuse(); },
          [&](const RunAlone&) { return refuse(); },
          [&](const RaiseLimit&) { return refuse(); },
          [&](const DisableTest&) { return refuse(); },
      },
      item.change.remedy);
  return fmt::format("{}\t{}\t{}\n", one_line(item.change.build), one_line(item.change.test),
                     one_line(how));
}

}  // namespace overrun
