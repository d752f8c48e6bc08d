#pragma once

#include <string>

#include "sw/assembler/statement.h"

namespace obu::psm {

// Several languages share the extension .psm. These recognise their forms and say what KCPSM6 writes in
// their place. Each returns the end of a message, or nothing.

std::string statement_advice(const Statement& statement);
std::string operand_advice(const Token& operand);

}  // namespace obu::psm
