#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "obusim/engine.h"

namespace obu {

/// An engine that outside tools must build or measure. That takes long, so it waits until a command knows
/// what it needs. Without prepare() the first job does it, and the area stays unknown.
class MeasuredEngine : public Engine {
public:
    struct Needs {
        bool datapath;
        bool prices;
        bool area;
    };
    static constexpr Needs kDatapathAlone{true, false, false};
    static constexpr Needs kDatapathAndArea{true, false, true};
    static constexpr Needs kPricesAndArea{false, true, true};

    struct Preparation {
        /// What another machine needs to give the same results, by config key.
        std::map<std::string, std::vector<std::string>> files;
        std::set<std::string> warnings;
    };

    /// It may complete the facts. Throws InputError or SimulationError.
    virtual Preparation prepare(const Needs& needs) = 0;
};

inline bool is_measured(const Engine& engine) {
    return dynamic_cast<const MeasuredEngine*>(&engine) != nullptr;
}

/// Does nothing for any other engine.
inline MeasuredEngine::Preparation prepare_if_measured(Engine& engine, const MeasuredEngine::Needs& needs) {
    auto* measured = dynamic_cast<MeasuredEngine*>(&engine);
    return measured ? measured->prepare(needs) : MeasuredEngine::Preparation();
}

}  // namespace obu
