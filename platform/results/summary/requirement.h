#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "platform/results/summary/summary_json.h"

namespace obu {

/// Conditions on the summary's figures, such as "rx.loss<0.01". It judges a single run for `obusim run`, and
/// the runs of a design for `obusim-explore`.
class Requirement {
public:
    static constexpr double kDefaultLossLimit = 0.01;
    /// What judge() reads beside the figures of the conditions.
    static constexpr std::array kWitnesses{"rx.offered", "rx.in_flight", "tx.requested", "findings.stalled",
                                           "findings.overloaded"};

    struct Condition {
        std::string figure;
        std::string comparison;
        double limit = 0;
        /// A loss bound that the user did not ask for holds if there was no message to lose.
        bool is_waived_when_idle = false;
        /// As the user typed it; empty if it was added.
        std::string text;

        bool holds_for(double value) const;
        bool is_ceiling() const { return comparison.front() != '>'; }
    };

    /// What is known of one figure of a design.
    struct Estimate {
        /// Its value in each run.
        std::vector<Figure> runs;
        Figure mean;
        /// The ends of the mean's confidence interval, which one run does not give.
        Figure low;
        Figure high;
        /// For a share of the messages, the upper bound that their number allows.
        Figure counted_high;
    };
    using Evidence = std::map<std::string, Estimate>;

    struct Miss {
        enum class Cause { NoValue, Mean, Interval, Count, Stall, Backlog };
        Cause cause;
        /// An index into conditions().
        std::size_t condition;
        /// What broke the limit. For a backlog, the share of the messages that still wait.
        double value = 0;
        /// For a stall or a backlog, an index into Estimate::runs.
        std::size_t run = 0;
    };

    struct Judgement {
        std::vector<Miss> misses;
        /// The least distance from a bound to its limit, as a share of the limit. Nothing after a miss.
        Figure headroom;
    };

    Requirement() = default;
    /// Latency covers only what got through, so a limit on it, or on received loss, brings the loss bounds
    /// that `texts` lack. So does `ranks_designs`, or one that drops everything would be the smallest.
    /// `known` are the figures of some run. Throws InputError.
    Requirement(const std::vector<std::string>& texts, const FigureTable& known, bool ranks_designs = false);
    /// From the conditions() of another. Throws InputError.
    explicit Requirement(std::vector<Condition> conditions);

    const std::vector<Condition>& conditions() const { return conditions_; }

    /// Each condition must hold at the unfavourable end of its interval. A figure without samples meets none.
    Judgement judge(const Evidence& evidence) const;
    /// A line for each miss of a single run.
    std::vector<std::string> failures(const FigureTable& figures) const;

private:
    void add_loss_bounds(bool ranks_designs);
    /// The tightest one on any of the figures, or null.
    const Condition* ceiling_on(std::initializer_list<std::string_view> figures) const;
    const Condition* ceiling_on_received_loss() const;

    std::vector<Condition> conditions_;
};

}  // namespace obu
