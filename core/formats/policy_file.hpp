#pragma once

#include "model/policy.hpp"

namespace overrun {

/// The text of resources/policy.toml.
std::string_view default_policy_text();
Policy default_policy();

/// The default policy, overridden by a user's file. `file_name` is for error messages.
Policy read_policy(std::string_view text, const std::string& file_name);

}  // namespace overrun
