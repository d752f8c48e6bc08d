// Runs a suite without libFuzzer: its seeds and then seeded mutations of them, or else the files named.

#include <algorithm>
#include <iostream>

#include "fuzz.h"
#include "models/lib/files/files.h"
#include "obusim/random.h"

namespace obu::fuzz {
namespace {

constexpr std::size_t kMaxInputBytes = 4096;
constexpr std::size_t kMaxPoolSize = 256;

const std::string& any_of(const std::vector<std::string>& texts, RandomStream& random) {
    return texts[random.below(texts.size())];
}

void mutate(std::string& input, const std::string& other, const std::string& word, RandomStream& random) {
    const std::size_t place = random.below(input.size() + 1);
    const std::size_t count = 1 + random.below(1U << random.below(6));
    const int old_byte = static_cast<unsigned char>(input[place]);
    const auto set_byte = [&](auto value) { input.replace(place, 1, 1, static_cast<char>(value)); };
    switch (random.below(8)) {
        case 0:
            set_byte(random.next());
            break;
        case 1:
            set_byte(old_byte ^ (1 << random.below(8)));
            break;
        case 2:
            set_byte(old_byte + (random.chance(0.5) ? 1 : -1));
            break;
        case 3:
            input.erase(place, count);
            break;
        case 4:
            input.insert(place, other, random.below(other.size() + 1), count);
            break;
        case 5:
            input.insert(place, word);
            break;
        case 6:
            input.replace(place, word.size(), word);
            break;
        default:
            input.resize(place);
    }
    input.resize(std::min(input.size(), kMaxInputBytes));
}

/// Accepted inputs join the pool, so that mutations add up.
void exercise(const Suite& suite, char selector) {
    const Target& target = suite.targets[selector];
    const auto accepts = [&](const std::string& input) {
        try {
            return run(suite, selector + input);
        } catch (...) {
            std::cerr << target.name << " failed on " << to_hex(as_bytes(selector + input)) << '\n';
            throw;
        }
    };
    for (std::size_t i = 0; i < target.seeds.size(); ++i) {
        if (!accepts(target.seeds[i])) {
            throw std::logic_error(std::string(target.name) + " refuses its seed " + std::to_string(i));
        }
    }
    RandomStream random(1, target.name);
    std::vector<std::string> pool = target.seeds;
    unsigned accepted = 0;
    for (unsigned i = 0; i < target.quick_runs; ++i) {
        std::string input = any_of(random.chance(0.5) ? target.seeds : pool, random);
        do {
            const auto& other = any_of(pool, random);
            mutate(input, other, any_of(suite.dictionary, random), random);
        } while (random.chance(0.4));
        if (accepts(input)) {
            pool.resize(std::min(pool.size() + 1, kMaxPoolSize));
            pool[(target.seeds.size() + accepted++) % pool.size()] = input;
        }
    }
    std::cout << target.name << ": accepted " << accepted << " of " << target.quick_runs << '\n';
    FUZZ_CHECK(accepted > 0);
}

}  // namespace
}  // namespace obu::fuzz

extern "C" int sc_main(int argc, char** argv) try {
    const auto suite = obu::fuzz::suite();
    for (int i = 1; i < argc; ++i) {
        obu::fuzz::run(suite, obu::read_file(argv[i]));
    }
    for (std::size_t i = 0; argc == 1 && i < suite.targets.size(); ++i) {
        obu::fuzz::exercise(suite, static_cast<char>(i));
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

int main(int argc, char** argv) {
    return sc_main(argc, argv);
}
