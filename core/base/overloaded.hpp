#pragma once

namespace overrun {

/// Joins lambdas for std::visit. With one lambda for each type and no `auto`, a type that is added
/// to the variant does not compile until it is handled.
template <typename... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <typename... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace overrun
