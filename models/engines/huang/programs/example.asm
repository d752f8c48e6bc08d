; The paper's example (Table V): X3 = X1 Y1 + X2 Y2 + Z1.
program example
    mulh T5, X1, Y1
    mull T6, X1, Y1
    mulu T5, T5
    mulh T4, X2, Y2
    mulp T5, T5
    mulu T5, T4
    mull T6, X2, Y2 | cor  T1, T6, T5  ; sees the T5 of two words ago
    mulp T5, T5     | add  T3, Z1, T1
    nop
    nop             | cor  T2, T6, T5
    nop             | add  X3, T3, T2
    finish
