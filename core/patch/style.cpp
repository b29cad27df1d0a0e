#include "patch/style.hpp"

#include "base/pattern.hpp"

namespace overrun {

const TestFramework& framework_of(const PatchItem& item) {
  const auto* framework = item.advice->invocation.framework;
  if (framework == nullptr) throw Inexpressible("no output shows which test framework it uses");
  return *framework;
}

std::string changed_filter(const TestFramework& framework, std::string_view filter,
                           const ChangeCases& cases) {
  const auto changed = framework.read_filter(filter);
  for (const auto& name : cases.enable) changed->put_back(name);
  for (const auto& name : cases.disable) changed->exclude(name);
  const auto most = framework.most_exclusions();
  if (most && changed->excluded().size() > *most) {
    throw Inexpressible("{} can exclude only {}, those that are off already included",
                        framework.name(), counted(*most, "case"));
  }
  return changed->text();
}

void refuse_filter_of_part(const PatchItem& item) {
  if (item.advice->risk.parts() == 1 || item.advice->invocation.filter.empty()) return;
  throw Inexpressible("it is a part of a split test, whose filter only style cmake can change");
}

std::string filter_in_force(const PatchItem& item) {
  static const Pattern syntax(R"([\x00-\x1f"'\\;$@#\[\]`])");
  const auto& filter = item.advice->invocation.filter;
  refuse_filter_of_part(item);
  if (syntax.find(filter))
    throw Inexpressible("its present filter holds characters that are not safe to copy");
  return filter;
}

}  // namespace overrun
