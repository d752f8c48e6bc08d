#pragma once

#include <array>
#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "obusim/key_spec.h"
#include "obusim/time.h"

namespace obu {

/// Something that must be so for a key to have an effect. It is asked once every key has its value.
struct Need {
    /// Completes "... has no effect without", such as "run.timing = at".
    std::string what;
    std::function<bool()> is_met;
};

/// A key, tied to the field that it sets.
struct Key {
    KeySpec spec;
    std::function<void(const KeyValue&)> apply;
    std::vector<Need> needs;
    /// While this is false, it is no part of the resolved config. Unset for a key that always is.
    std::function<bool()> is_listed;
    /// While it has an effect, a run cannot do without a value.
    bool is_required = false;

    /// A default that follows from another key. A layer that changes that key brings it back.
    struct Follows {
        std::string key;
        /// For the manual.
        std::string description;
        std::function<KeyValue()> value;
        /// Another key that can take the place of `key`.
        std::string other_key;
    };
    Follows follows;

    Key& only_with(Need need);
    Key& listed_only_with(Need need);
    Key& required();
    Key& defaults_to(Follows rule);
};

/// What a check finds wrong with keys that are each in range.
class Findings {
public:
    virtual ~Findings() = default;
    /// Throws InputError, with the place where the last of `keys` was set.
    [[noreturn]] virtual void refuse(const std::vector<std::string>& keys, const std::string& text) = 0;
    virtual void warn(const std::vector<std::string>& keys, const std::string& text) = 0;
};

/// The keys, in the order of the manual. A key's default is the value that its field has when it is added.
/// The fields must outlive the table.
class KeyTable {
public:
    using Text = std::string_view;

    Key& add(KeySpec spec, std::function<void(const KeyValue&)> apply);

    Key& flag(Text name, bool& field, Text meaning);
    Key& number(Text name, double& field, double min, double max, Text unit, Text meaning);
    /// `unit` is "s", "ms" or "us".
    Key& time(Text name, SimTime& field, double min, double max, Text unit, Text meaning);
    Key& text(Text name, std::string& field, Text meaning);
    /// An input file.
    Key& path(Text name, std::filesystem::path& field, Text meaning);
    Key& paths(Text name, std::vector<std::filesystem::path>& field, Text meaning);

    template <typename Integer>
    Key& integer(Text name, Integer& field, std::int64_t min, std::int64_t max, Text unit, Text meaning) {
        return add(integer_key(std::string(name), static_cast<std::int64_t>(field), min, max,
                               std::string(unit), std::string(meaning)),
                   store_integer(field));
    }

    template <typename Integer>
    Key& one_of(Text name, Integer& field, const std::vector<std::int64_t>& choices, Text unit,
                Text meaning) {
        return add(integer_choice_key(std::string(name), static_cast<std::int64_t>(field), choices,
                                      std::string(unit), std::string(meaning)),
                   store_integer(field));
    }

    /// `names` are in the order of the enumeration; for a bool, false comes first.
    template <typename Enum>
    Key& choice(Text name, Enum& field, const std::vector<Text>& names, Text meaning) {
        return add_choice(name, static_cast<std::size_t>(field), names, meaning,
                          [&field](std::size_t index) { field = static_cast<Enum>(index); });
    }

    template <typename Enum, std::size_t N>
    Key& choice(Text name, Enum& field, const std::array<Text, N>& names, Text meaning) {
        return choice(name, field, std::vector<Text>(names.begin(), names.end()), meaning);
    }

    /// Runs once the keys have set their fields, before any default that follows another key.
    void derive(std::function<void()> step) { derivations_.push_back(std::move(step)); }
    /// Runs last, on the finished settings.
    void check(std::function<void(Findings&)> rule) { checks_.push_back(std::move(rule)); }

    const std::deque<Key>& keys() const { return keys_; }
    const std::vector<std::function<void()>>& derivations() const { return derivations_; }
    const std::vector<std::function<void(Findings&)>>& checks() const { return checks_; }

private:
    template <typename Integer>
    static std::function<void(const KeyValue&)> store_integer(Integer& field) {
        return
            [&field](const KeyValue& value) { field = static_cast<Integer>(std::get<std::int64_t>(value)); };
    }
    Key& add_choice(Text name, std::size_t default_index, const std::vector<Text>& names, Text meaning,
                    std::function<void(std::size_t)> store);

    std::deque<Key> keys_;
    std::vector<std::function<void()>> derivations_;
    std::vector<std::function<void(Findings&)>> checks_;
};

}  // namespace obu
