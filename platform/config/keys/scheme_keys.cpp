#include <algorithm>
#include <memory>

#include "platform/config/keys/keys.h"

namespace obu {

void add_scheme_keys(KeyTable& keys, Settings& settings, const SchemeRegistry& schemes,
                     const Need& someone_signs) {
    struct Choice {
        std::string name;
        /// By scheme, then by short name.
        std::map<std::string, KeyValues> options;
    };
    const auto choice = std::make_shared<Choice>();
    std::vector<std::string> names;
    for (const auto& type : schemes) {
        names.push_back(type.name);
    }
    keys.add(choice_key("security.scheme", names, "How generated traffic and own messages are signed."),
             [choice](const KeyValue& value) { choice->name = std::get<std::string>(value); })

        .only_with(someone_signs);

    for (const auto& type : schemes) {
        const Need is_chosen{"security.scheme = " + type.name,
                             [choice, name = type.name] { return choice->name == name; }};
        for (auto spec : type.keys) {
            auto& option = choice->options[type.name][spec.name];
            spec.name.insert(0, "security.");
            keys.add(spec, [&option](const KeyValue& value) { option = value; })
                .listed_only_with(is_chosen)
                .only_with(someone_signs);
        }
    }

    keys.derive([choice, &settings, &schemes] {
        const auto type = std::find_if(schemes.begin(), schemes.end(),
                                       [&](const SchemeType& one) { return one.name == choice->name; });
        const auto scheme = type->create(choice->options[choice->name]);
        settings.obu.schemes.add(scheme);
        settings.traffic.schemes = settings.obu.schemes;
        settings.traffic.scheme = scheme.get();
    });
}

}  // namespace obu
