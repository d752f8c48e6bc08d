#pragma once

#include <optional>

#include "models/fabric/endpoints/reassembly.h"
#include "obusim/obu_params.h"
#include "obusim/source.h"

namespace obu {

/// Joins what reaches the radio as an OBU with ample memory would. A message counts as offered once all its
/// fragments have come, whether or not the OBU had room for them.
class FragmentBooks {
public:
    explicit FragmentBooks(const ObuParams& obu);

    bool is_fragment(const Frame& frame) const {
        return is_on_ && frame.has_envelope && read_fragment(frame.message);
    }
    /// `joined` is what the OBU made of the fragment. Gives the message that is offered with it, if any.
    std::optional<Frame> add_fragment(SimTime time, const Frame& frame, const std::optional<Bytes>& joined);
    /// Whether the message brings the last missing piece of a certificate.
    bool completes_certificate(SimTime time, const Frame& frame) {
        return is_on_ && memory_.add_piece_of(frame.message, time);
    }

private:
    bool is_on_;
    Schemes schemes_;
    Reassembly memory_;
};

}  // namespace obu
