#include "platform/cli/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/cli/standard_output.h"

namespace obu {
namespace {

using Kind = Parameter::Kind;

std::string last_spelling(const Parameter& parameter) {
    return parameter.name.substr(parameter.name.rfind(',') + 1);
}

std::string example_section(const std::vector<std::string>& examples) {
    std::string text = "Examples:";
    for (const auto& example : examples) {
        text += "\n  " + example;
    }
    return text;
}

void add_parameter(CLI::App& app, const Parameter& parameter) {
    if (parameter.kind == Kind::Flag) {
        app.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
        return;
    }
    auto* option = app.add_option(parameter.name)->description(parameter.help);
    option->type_name(parameter.placeholder)->required(parameter.kind == Kind::Required);
    if (parameter.kind == Kind::Repeated) {
        option->take_all();
        if (option->get_positional()) {
            option->expected(0, -1)->allow_extra_args();
        }
    }
}

std::string suggestion(const std::string& typed, const std::vector<std::string>& names,
                       const std::string& help_command) {
    const auto nearest = nearest_name(typed, names);
    return nearest ? fmt::format("did you mean \"{}\"?", *nearest)
                   : fmt::format("see \"{} --help\"", help_command);
}

[[noreturn]] void refuse_command(const std::vector<Subcommand>& commands, const std::string& typed) {
    std::vector<std::string> names;
    names.reserve(commands.size());
    for (const auto& command : commands) {
        names.push_back(command.name);
    }
    throw InputError(fmt::format("unknown command \"{}\"; {}", typed, suggestion(typed, names, "obusim")));
}

[[noreturn]] void refuse_argument(const Subcommand& command, const std::string& typed) {
    std::vector<std::string> names;
    names.reserve(command.parameters.size());
    for (const auto& parameter : command.parameters) {
        if (parameter.name.front() == '-') {
            names.push_back(last_spelling(parameter));
        }
    }
    throw InputError(
        fmt::format("unexpected argument \"{}\"; {}", typed,
                    suggestion(typed.substr(0, typed.find('=')), names, "obusim " + command.name)));
}

const Subcommand* chosen_command(const CLI::App& app, const std::vector<Subcommand>& commands) {
    const auto chosen = std::find_if(commands.begin(), commands.end(), [&](const Subcommand& command) {
        return app.got_subcommand(command.name);
    });
    return chosen == commands.end() ? nullptr : &*chosen;
}

}  // namespace

std::optional<Invocation> parse_command_line(const std::vector<Subcommand>& commands, int argc, char** argv) {
    CLI::App app("Virtual prototype of a V2X on-board unit.", "obusim");
    app.set_version_flag("--version", fmt::format("obusim {}", program_version()));
    app.require_subcommand(0, 1)->allow_extras();
    std::vector<std::string> first_examples;
    for (const auto& command : commands) {
        auto* subcommand = app.add_subcommand(command.name, command.summary);
        subcommand->footer(example_section(command.examples));
        for (const auto& parameter : command.parameters) {
            add_parameter(*subcommand, parameter);
        }
        first_examples.push_back(command.examples.at(0));
    }
    app.footer(example_section(first_examples) + "\n\n\"obusim COMMAND --help\" explains one command.");

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request, output_stream());
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const auto* command = chosen_command(app, commands);
        throw InputError(
            fmt::format("{}; see \"obusim {}--help\"", error.what(), command ? command->name + " " : ""));
    }

    const auto* command = chosen_command(app, commands);
    auto extras = app.remaining(true);
    extras.erase(std::remove(extras.begin(), extras.end(), "--"), extras.end());
    if (command == nullptr) {
        if (extras.empty()) {
            throw InputError("give a command, such as \"obusim run\"; see \"obusim --help\"");
        }
        refuse_command(commands, extras.front());
    }
    if (!extras.empty()) {
        refuse_argument(*command, extras.front());
    }

    std::map<std::string, std::vector<std::string>> given;
    for (const auto& parameter : command->parameters) {
        const auto name = last_spelling(parameter);
        given[name] = app.get_subcommand(command->name)->get_option(name)->results();
    }
    return Invocation{command, Arguments(std::move(given))};
}

}  // namespace obu
