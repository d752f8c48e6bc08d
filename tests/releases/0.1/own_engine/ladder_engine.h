#pragma once

#include <ecdsa/engine.h>

/// A sketch of an engine: a Montgomery ladder on one digit-serial multiplier.
obu::EngineType ladder_engine();
