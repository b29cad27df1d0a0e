#pragma once

#include <QObject>

#include <functional>
#include <map>

// Tokens in the desktop's keychain, by host. Callbacks run later, unless `owner` has gone.
namespace overrun::ui::keychain {

using Tokens = std::map<std::string, std::string>;

/// Only hosts that were given a token are looked up, so a desktop without a keychain is never
/// asked.
void read_all(QObject* owner, const std::function<void(const Tokens&)>& done);
/// An empty token removes the entry. `done` gets an error text, or an empty one.
void write(QObject* owner, const QString& host, const QString& token,
           const std::function<void(const QString&)>& done);

}  // namespace overrun::ui::keychain
