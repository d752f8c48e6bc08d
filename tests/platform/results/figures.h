#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "bench.h"

namespace obu::test {

/// Reads the figures of a bench's summary by their dotted names.
class Figures : public testing::Test, public Bench {
protected:
    void run_until(double time) {
        results = finish(time);
        json_ = nlohmann::json::parse(results.json);
    }

    const nlohmann::json& at(const std::string& name) const {
        const auto* node = &json_;
        std::istringstream parts(name);
        for (std::string part; std::getline(parts, part, '.');) {
            node = node->is_array() ? &node->at(std::stoul(part)) : &node->at(part);
        }
        return *node;
    }
    bool is_null(const std::string& name) const { return at(name).is_null(); }
    bool is_set(const std::string& name) const { return at(name).get<bool>(); }
    std::string text(const std::string& name) const { return at(name).get<std::string>(); }
    double number(const std::string& name) const { return at(name).get<double>(); }
    void expect(const std::string& name, double value) const {
        EXPECT_NEAR(number(name), value, 1e-9 * std::abs(value)) << name;
    }

    MessageId beacon(double time, VehicleIndex vehicle, double distance_m) {
        return arrive(time, {vehicle, distance_m});
    }

    RunResults results;

private:
    nlohmann::json json_;
};

}  // namespace obu::test
