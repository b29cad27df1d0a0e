#include "patch/tribits/variables.hpp"

#include "base/overloaded.hpp"
#include "base/pattern.hpp"

namespace overrun {
namespace {

/// A variable for the test, unless the checkout has a TriBITS of its own that is too old for it.
std::string variable_with(const std::string& suffix, const Change& change,
                          const Checkout& checkout) {
  const auto files = checkout.find("cmake/tribits/core", "TribitsAdd*Test*.cmake");
  const auto reads_it = [&](const std::string& file) {
    return contains(checkout.read(file).value_or(""), suffix);
  };
  if (!files.empty() && std::ranges::none_of(files, reads_it))
    throw Inexpressible("the checkout's TriBITS does not read <test>{} yet", suffix);
  return change.test + suffix;
}

TribitsSetting extra_arguments(const PatchItem& item, const StyleContext& context) {
  const auto& change = item.change;
  const auto& framework = framework_of(item);
  if (framework.filter_flag().empty())
    throw Inexpressible("only style cmake can merge the filters of {}", framework.name());
  // Kokkos has left TriBITS. Its own wrapper reads the variable, and adds no suffix.
  if (change.test.starts_with("Kokkos_")) return {change.test + "_EXTRA_ARGS", true};
  static const Pattern mpi_suffix(R"(_MPI_\d+$)");
  const auto variable = variable_with("_EXTRA_ARGS", change, context.checkout);
  if (context.builds.at(change.build).has_mpi_names && !mpi_suffix.find(change.test)) {
    throw Inexpressible(
        "without _MPI_<n> in an MPI build it is an advanced test, which ignores _EXTRA_ARGS");
  }
  return {variable, true};
}

}  // namespace

TribitsSetting tribits_setting(const PatchItem& item, const StyleContext& context) {
  static const Pattern plain_name(R"(^[\w.+/-]+$)");
  const auto& change = item.change;
  const bool is_for_test = change.scope() != Scope::build;
  if (is_for_test && !plain_name.find(change.test))
    throw Inexpressible("its name cannot be part of a TriBITS variable");
  if (is_for_test && item.advice->risk.whole_test != item.advice->risk.test)
    throw Inexpressible("TriBITS does not know the parts of a split test");
  return std::visit(
      Overloaded{
          [&](const ChangeCases&) { return extra_arguments(item, context); },
          [&](const DisableTest&) { return TribitsSetting{change.test + "_DISABLE"}; },
          [&](const RunAlone&) {
            return TribitsSetting{variable_with("_SET_RUN_SERIAL", change, context.checkout)};
          },
          [](const Split&) -> TribitsSetting {
            throw Inexpressible("TriBITS has no variable that splits a test; style cmake can");
          },
          [](const RaiseLimit&) -> TribitsSetting {
            throw Inexpressible(
                "TriBITS has no variable for one test's limit; style cmake can set it");
          },
          [](const TimeCases&) -> TribitsSetting {
            throw Inexpressible(
                "TriBITS has no variable that asks for case times; style cmake can");
          },
          [](const DisableType& type) {
            return TribitsSetting{.variable = type.option, .value = "OFF"};
          },
          [](const NoEdit&) -> TribitsSetting { throw Inexpressible("there is nothing to set"); },
      },
      change.remedy);
}

std::string changed_arguments(const std::string& arguments, const PatchItem& item) {
  const auto& framework = framework_of(item);
  const std::string flag(framework.filter_flag());
  auto list = split(arguments, ";");
  // Of two flags the last wins.
  const auto present = std::find_if(list.rbegin(), list.rend(), [&](const std::string& argument) {
    return argument.starts_with(flag);
  });
  if (present == list.rend()) {
    // The new flag replaces one in the test's own arguments, so it must repeat that.
    list.push_back(flag + changed_filter(framework, filter_in_force(item), item.change.cases()));
    return join(list, ";");
  }
  const auto filter = present->substr(flag.size());
  const auto changed = changed_filter(framework, filter, item.change.cases());
  // A filter that stays the same keeps its spelling.
  if (changed != framework.read_filter(filter)->text()) *present = flag + changed;
  return join(list, ";");
}

}  // namespace overrun
