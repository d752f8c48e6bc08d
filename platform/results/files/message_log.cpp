#include "platform/results/files/message_log.h"

#include <array>
#include <charconv>
#include <cmath>

#include "models/lib/files/csv_text.h"

namespace obu {
namespace {

/// The rows are on the hot path, where a format string would take most of the time.
void append_number(std::string& row, std::uint64_t value, int base = 10, std::size_t least_digits = 0) {
    std::array<char, 20> digits{};
    const auto length = static_cast<std::size_t>(
        std::to_chars(digits.data(), digits.data() + digits.size(), value, base).ptr - digits.data());
    if (length < least_digits) {
        row.append(least_digits - length, '0');
    }
    row.append(digits.data(), length);
}

std::uint64_t whole_nanoseconds(SimTime time) {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
}

}  // namespace

MessageLog::MessageLog(ResultFile& file, const Source& source)
    : file_(file), source_(source), waiting_(kWindow) {
    file_.write(
        "id,direction,sender,vehicle,psid,distance_m,arrival_ns,done_ns,outcome,cache,engine_cycles,"
        "assumed\n");
}

void MessageLog::add(const Message& message) {
    if (message.sequence < oldest_) {
        write(message);
        return;
    }
    while (message.sequence >= oldest_ + kWindow) {
        pass_oldest();
    }
    waiting_[message.sequence % kWindow] = message;
    while (waiting_[oldest_ % kWindow]) {
        pass_oldest();
    }
}

void MessageLog::pass_oldest() {
    if (auto& message = waiting_[oldest_++ % kWindow]) {
        write(*message);
        message.reset();
    }
}

void MessageLog::write(const Message& message) {
    row_.clear();
    append_number(row_, message.number);
    row_ += ',';
    row_ += message.direction();
    row_ += ',';
    if (message.sender) {
        append_number(row_, *message.sender, 16, 16);
    }
    row_ += ',';
    if (message.truth.vehicle) {
        row_ += csv_text(source_.vehicle_name(*message.truth.vehicle));
    }
    row_ += ',';
    if (message.psid) {
        append_number(row_, *message.psid);
    }
    row_ += ',';
    if (message.truth.distance_m) {
        const auto centimetres = static_cast<std::uint64_t>(std::llround(*message.truth.distance_m * 100));
        append_number(row_, centimetres / 100);
        row_ += '.';
        append_number(row_, centimetres % 100, 10, 2);
    }
    row_ += ',';
    append_number(row_, whole_nanoseconds(message.arrival));
    row_ += ',';
    if (message.done) {
        append_number(row_, whole_nanoseconds(*message.done));
    }
    row_ += ',';
    row_ += name_of(message.outcome());
    row_ += ',';
    if (message.done && message.verdict.cache != CacheUse::None) {
        row_ += message.verdict.cache == CacheUse::Hit ? "hit" : "miss";
    }
    row_ += ',';
    append_number(row_, message.done ? message.verdict.engine_cycles : 0);
    row_ += message.outcome() == Outcome::Verified && message.verdict.assumed ? ",1\n" : ",0\n";
    file_.write(row_);
}

}  // namespace obu
