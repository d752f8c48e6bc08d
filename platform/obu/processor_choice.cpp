#include "platform/obu/processor_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "obusim/errors.h"

namespace obu {
namespace {

ProcessorType processor_type(const ControllerParams& params) {
    return params.processor ? *params.processor : builtin_processors().front();
}

bool suits(const KeyValue& value, const KeySpec& key) {
    const auto is_choice = [&key](const std::string& text) {
        return key.choices.empty() || std::count(key.choices.begin(), key.choices.end(), text) > 0;
    };
    const auto is_in_range = [&key](double number) { return number >= key.min && number <= key.max; };
    if (value.index() != key.default_value.index()) {
        return false;
    }
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return key.choices.empty() ? is_in_range(static_cast<double>(*whole))
                                   : is_choice(std::to_string(*whole));
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return is_in_range(*number);
    }
    const auto* text = std::get_if<std::string>(&value);
    return text == nullptr || is_choice(*text);
}

KeyValues all_options(const ProcessorType& type, const KeyValues& given) {
    KeyValues values = default_values(type.keys);
    for (const auto& option : given) {
        const auto key = std::find_if(type.keys.begin(), type.keys.end(),
                                      [&option](const KeySpec& spec) { return spec.name == option.first; });
        if (key == type.keys.end()) {
            throw InputError(fmt::format("controller.{} is no option of the {}", option.first, type.name));
        }
        if (!suits(option.second, *key)) {
            throw InputError(fmt::format("controller.{} must have the type and the range of its config key",
                                         option.first));
        }
        values[option.first] = option.second;
    }
    return values;
}

}  // namespace

ProcessorFacts processor_facts(const ControllerParams& params) {
    const ProcessorType type = processor_type(params);
    return type.facts(all_options(type, params.options));
}

std::unique_ptr<Processor> create_processor(const ControllerParams& params) {
    const ProcessorType type = processor_type(params);
    const KeyValues options = all_options(type, params.options);
    // Refuses options that do not go together.
    type.facts(options);
    return type.create(params.program, options);
}

}  // namespace obu
