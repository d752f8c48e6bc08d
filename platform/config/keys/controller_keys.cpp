#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/config/keys/keys.h"

namespace obu {
namespace {

const ProcessorType& processor_for(const std::filesystem::path& firmware,
                                   const ProcessorRegistry& processors) {
    const std::string extension = to_lower(firmware.extension().string());
    // From the end, so that a program's own processor can take an extension from a built-in one.
    const auto claimant =
        std::find_if(processors.rbegin(), processors.rend(), [&](const ProcessorType& type) {
            return std::count(type.extensions.begin(), type.extensions.end(), extension) > 0;
        });
    return claimant != processors.rend() ? *claimant : processors.front();
}

void add_processor_keys(KeyTable& keys, const ProcessorType& type, const ControllerParams& controller,
                        KeyValues& options, const Need& own_firmware) {
    const Need is_chosen{"firmware for the " + type.name,
                         [&controller, &type] { return controller.processor->name == type.name; }};
    for (KeySpec spec : type.keys) {
        KeyValue& option = options[spec.name];
        const auto& own = type.keys_for_own_firmware;
        const bool is_for_own_firmware = std::count(own.begin(), own.end(), spec.name) > 0;
        spec.name = "controller." + spec.name;
        if (std::any_of(keys.keys().begin(), keys.keys().end(),
                        [&spec](const Key& key) { return key.spec.name == spec.name; })) {
            throw InputError(fmt::format("the {} brings the key {}, which is taken; give it another name",
                                         type.name, spec.name));
        }
        Key& key = keys.add(spec, [&option](const KeyValue& value) { option = value; });
        key.listed_only_with(is_chosen);
        if (is_for_own_firmware) {
            key.only_with(own_firmware);
        }
    }
}

void check_processor(Findings& findings, const ControllerParams& controller) {
    try {
        controller.processor->facts(controller.options);
    } catch (const InputError& error) {
        std::vector<std::string> names;
        for (const auto& option : controller.options) {
            const std::string name = "controller." + option.first;
            if (std::string_view(error.what()).find(name) != std::string_view::npos) {
                names.push_back(name);
            }
        }
        findings.refuse(names, error.what());
    }
}

}  // namespace

void add_controller_keys(KeyTable& keys, Settings& settings, const ProcessorRegistry& processors) {
    if (processors.empty()) {
        throw InputError("Parts::processors is empty; start from builtin_parts()");
    }
    auto& controller = settings.obu.controller;
    const Need own_firmware{"a controller.firmware of your own",
                            [&settings] { return !settings.run.firmware.empty(); }};

    std::string files;
    for (const ProcessorType& type : processors) {
        files += type.description + " ";
    }
    keys.path("controller.firmware", settings.run.firmware,
              files + "Without one the built-in firmware runs.");
    keys.number("controller.clock_mhz", controller.clock_mhz, kMinClockMhz, kMaxClockMhz, "MHz",
                "The processor's clock.");
    auto& user = settings.obu.firmware.user;
    for (std::size_t index = 0; index < user.size(); ++index) {
        keys.integer(fmt::format("controller.user{}", index), user[index], 0, 255, "",
                     "A read-only register for your own firmware's settings.")
            .only_with(own_firmware);
    }
    const auto options = std::make_shared<std::map<std::string, KeyValues>>();
    for (const ProcessorType& type : processors) {
        add_processor_keys(keys, type, controller, (*options)[type.name], own_firmware);
    }

    keys.derive([&settings, &controller, &processors, options] {
        controller.processor = processor_for(settings.run.firmware, processors);
        controller.options = options->at(controller.processor->name);
    });
    keys.check([&controller](Findings& findings) { check_processor(findings, controller); });
}

}  // namespace obu
