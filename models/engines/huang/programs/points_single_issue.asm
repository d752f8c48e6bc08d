; The formulas of points_dual_issue.asm, scheduled for one instruction a word.

program point_add
    mulh T5, Z2, Z2
    mulh T5, Z1, Z1
    mulu T5, T5
    mulu T6, T5
    mull T6, Z1, Z1
    mulp T4, T6
    mull T5, Z2, Z2
    mulp T6, T5
    cor  X3, T6, T4  ; ZZ1 = Z1 * Z1
    cor  Y3, T5, T6  ; ZZ2 = Z2 * Z2
    mulh T5, X2, X3
    mulh T6, Z1, X3
    mulh T4, Z2, Y3
    mulh T5, X1, Y3
    mulu T5, T5
    mulu T6, T5
    mulu T4, T6
    mulu T3, T4
    mull T3, Z1, X3
    mulp T6, T3
    mulp T4, T6
    mulp T2, T4
    mull T1, X1, Y3
    mull Z3, Z2, Y3
    mull T5, X2, X3
    mulp T6, T5
    cor  X1, Z3, T6  ; ZZZ2 = Z2 * ZZ2
    cor  X2, T3, T2  ; ZZZ1 = Z1 * ZZ1
    cor  X3, T1, T4  ; U1 = X1 * ZZ2
    cor  Y3, T5, T6  ; U2 = X2 * ZZ1
    sub  Y3, Y3, X3  ; H = U2 - U1
    mulh T5, Y2, X2
    mulh T6, Y1, X1
    mulh T5, Y3, Y3
    mulu T6, T5
    mulu T5, T6
    mulu T4, T5
    mull T6, Y1, X1
    mulp T5, T6
    mulp T4, T5
    mulp T3, T4
    mull T2, Y2, X2
    mull T6, Y3, Y3
    cor  X1, T6, T4  ; S1 = Y1 * ZZZ2
    cor  Y1, T2, T5  ; S2 = Y2 * ZZZ1
    cor  X2, T6, T3  ; HH = H * H
    sub  Y1, Y1, X1  ; R = S2 - S1
    mulh T5, Y1, Y1
    mulh T6, Y3, X2
    mulh T6, X3, X2
    mulu T6, T6
    mulu T5, T6
    mulu T4, T5
    mull T4, X3, X2
    mulp T5, T4
    mulp T3, T5
    mull T2, Y1, Y1
    mull T6, Y3, X2
    mulp T1, T6
    mulh T6, Z1, Z2
    cor  X2, T6, T1  ; HHH = H * HH
    cor  Y2, T2, T5  ; RR = R * R
    cor  Z3, T4, T3  ; V = U1 * HH
    sub  Y2, Y2, X2  ; D = RR - HHH
    add  X3, Z3, Z3  ; V2 = V + V
    mulu T5, T6
    mull T6, Z1, Z2
    sub  X3, Y2, X3  ; X3 = D - V2
    sub  Z1, Z3, X3  ; E = V - X3
    mulp T5, T5
    mulh T5, X1, X2
    cor  Y2, T6, T5  ; ZZ = Z1 * Z2
    mulh T6, Y1, Z1
    mulh T5, Y2, Y3
    mulu T6, T5
    mulu T5, T6
    mulu T6, T5
    mulp T5, T6
    mulp T4, T5
    mull T3, X1, X2
    mull T2, Y1, Z1
    mull T6, Y2, Y3
    mulp T4, T6
    cor  X1, T2, T4  ; F = R * E
    cor  Y1, T3, T5  ; G = S1 * HHH
    sub  Y3, X1, Y1  ; Y3 = F - G
    cor  Z3, T6, T4  ; Z3 = ZZ * H
    finish

program point_double
    mulh T5, Z1, Z1
    mull T5, Z1, Z1
    mulu T6, T5
    mulh T6, X1, X1
    mulp T4, T6
    add  Y1, Y1, Y1  ; Y = Y1 + Y1
    cor  X2, T5, T4  ; ZZ = Z1 * Z1
    mulh T5, X2, X2
    mull T5, X2, X2
    mulu T4, T5
    mulh T4, Y1, Y1
    mulp T6, T4
    mulu T5, T6
    cor  X2, T5, T6  ; Z4 = ZZ * ZZ
    mulh T6, T0, X2
    mull T4, X1, X1
    mulu T5, T4
    mulp T6, T5
    mulu T3, T6
    mull T5, Y1, Y1
    mulp T6, T5
    cor  Y2, T4, T6  ; XX = X1 * X1
    mulp T4, T3
    mull T5, T0, X2
    cor  X2, T5, T6  ; YY = Y * Y
    cor  Z2, T5, T4  ; W = a * Z4
    add  X3, Y2, Y2  ; XX2 = XX + XX
    add  Y2, X3, Y2  ; XX3 = XX2 + XX
    add  Y2, Y2, Z2  ; M = XX3 + W
    mulh T5, X1, X2
    mulh T5, Y2, Y2
    mulu T6, T5
    mulh T5, X2, X2
    mulu T4, T5
    mull T6, X1, X2
    mulp T3, T6
    mull T4, Y2, Y2
    mulp T5, T4
    mulu T6, T5
    cor  X1, T6, T3  ; S = X1 * YY
    add  Z2, X1, X1  ; S2 = S + S
    mull T6, X2, X2
    mulp T5, T6
    cor  X2, T4, T5  ; MM = M * M
    sub  X3, X2, Z2  ; X3 = MM - S2
    cor  X2, T6, T5  ; Y4 = YY * YY
    set  half
    mulh T5, X2, T0
    sub  X1, X1, X3  ; E = S - X3
    mulh T6, Y2, X1
    mulh T6, Y1, Z1
    mulu T5, T6
    mulu T5, T5
    mulp T6, T5
    mulu T5, T6
    mulp T4, T5
    mull T3, Y2, X1
    mull T5, X2, T0
    mulp T2, T5
    mull T6, Y1, Z1
    cor  X1, T3, T6  ; F = M * E
    cor  Y1, T5, T4  ; G = Y4 * 1/2
    cor  Z3, T6, T2  ; Z3 = Y * Z1
    sub  Y3, X1, Y1  ; Y3 = F - G
    finish

program point_double_x4
    mulh T5, Z1, Z1
    mull T5, Z1, Z1
    mulu T6, T5
    mulh T6, X1, X1
    mulp T4, T6
    add  Y1, Y1, Y1  ; Y.0 = Y1 + Y1
    cor  X2, T5, T4  ; ZZ = Z1 * Z1
    mulh T5, X2, X2
    mull T5, X2, X2
    mulu T4, T5
    mulh T4, Y1, Y1
    mulp T6, T4
    mulu T5, T6
    cor  X2, T5, T6  ; Z4 = ZZ * ZZ
    mulh T6, T0, X2
    mulu T6, T4
    mulu T5, T6
    mulp T4, T5
    mull T3, X1, X1
    mull T5, Y1, Y1
    mulp T4, T5
    cor  Y2, T3, T4  ; XX.1 = X1 * X1
    mulp T6, T6
    mull T5, T0, X2
    cor  X2, T5, T6  ; YY.1 = Y.0 * Y.0
    cor  Z2, T5, T4  ; W.0 = a * Z4
    add  X3, Y2, Y2  ; XX2.1 = XX.1 + XX.1
    add  Y2, X3, Y2  ; XX3.1 = XX2.1 + XX.1
    add  Y2, Y2, Z2  ; A.1 = XX3.1 + W.0
    mulh T5, X1, X2
    mulh T5, Y2, Y2
    mulu T5, T5
    mulu T6, T5
    mull T5, X1, X2
    mulp T4, T5
    mull T6, Y2, Y2
    mulp T5, T6
    cor  X1, T5, T4  ; B.1 = X1 * YY.1
    add  X3, X1, X1  ; B2.1 = B.1 + B.1
    cor  Y3, T6, T5  ; AA.1 = A.1 * A.1
    sub  X3, Y3, X3  ; X.1 = AA.1 - B2.1
    add  Y2, Y2, Y2  ; A2.1 = A.1 + A.1
    sub  X1, X1, X3  ; E.1 = B.1 - X.1
    mulh T5, X2, X2
    mulh T5, Y2, X1
    mulu T5, T5
    mulu T5, T5
    mulp T6, T5
    mull T5, Y2, X1
    mulp T4, T5
    mull T5, X2, X2
    cor  X1, T5, T4  ; F.1 = A2.1 * E.1
    cor  X2, T5, T6  ; Y4.1 = YY.1 * YY.1
    sub  X1, X1, X2  ; Y.1 = F.1 - Y4.1
    mulh T5, X3, X3
    mulh T5, Z2, X2
    mulu T6, T5
    mulh T5, X1, X1
    mulu T5, T5
    mulu T4, T5
    mull T6, X3, X3
    mulp T5, T6
    mulp T5, T5
    cor  Y2, T6, T5  ; XX.2 = X.1 * X.1
    mulp T6, T4
    mull T4, X1, X1
    mull T3, Z2, X2
    add  X2, Y2, Y2  ; XX2.2 = XX.2 + XX.2
    cor  Z2, T3, T5  ; W.1 = W.0 * Y4.1
    add  X2, X2, Y2  ; XX3.2 = XX2.2 + XX.2
    cor  Y2, T4, T6  ; YY.2 = Y.1 * Y.1
    add  X2, X2, Z2  ; A.2 = XX3.2 + W.1
    mulh T5, X3, Y2
    mulh T5, X2, X2
    mulu T5, T5
    mulu T6, T5
    mull T4, X2, X2
    mull T5, X3, Y2
    mulp T6, T5
    mulp T5, T6
    cor  X3, T5, T6  ; B.2 = X.1 * YY.2
    add  Y3, X3, X3  ; B2.2 = B.2 + B.2
    cor  Z3, T4, T5  ; AA.2 = A.2 * A.2
    sub  Y3, Z3, Y3  ; X.2 = AA.2 - B2.2
    add  X2, X2, X2  ; A2.2 = A.2 + A.2
    mulh T5, Y2, Y2
    sub  X3, X3, Y3  ; E.2 = B.2 - X.2
    mulh T5, X2, X3
    mulu T5, T5
    mulu T6, T5
    mull T4, X2, X3
    mull T6, Y2, Y2
    mulp T5, T6
    mulp T3, T5
    mulh T5, Y3, Y3
    cor  X2, T4, T5  ; F.2 = A2.2 * E.2
    cor  Y2, T6, T3  ; Y4.2 = YY.2 * YY.2
    sub  X2, X2, Y2  ; Y.2 = F.2 - Y4.2
    mulh T5, Z2, Y2
    mulu T6, T5
    mulh T6, X2, X2
    mulp T6, T6
    mulu T5, T6
    mulu T4, T5
    mull T3, Y3, Y3
    mull T2, X2, X2
    mull T4, Z2, Y2
    mulp T6, T4
    cor  Y2, T3, T6  ; XX.3 = X.2 * X.2
    mulp T5, T5
    add  Z2, Y2, Y2  ; XX2.3 = XX.3 + XX.3
    cor  X3, T4, T6  ; W.2 = W.1 * Y4.2
    add  Y2, Z2, Y2  ; XX3.3 = XX2.3 + XX.3
    cor  Z2, T2, T5  ; YY.3 = Y.2 * Y.2
    add  Y2, Y2, X3  ; A.3 = XX3.3 + W.2
    mulh T5, Y3, Z2
    mulh T5, Y2, Y2
    mulu T6, T5
    mull T5, Y3, Z2
    mulu T4, T5
    mull T6, Y2, Y2
    mulp T4, T6
    mulp T5, T4
    cor  Y3, T5, T4  ; B.3 = X.2 * YY.3
    cor  Z3, T6, T5  ; AA.3 = A.3 * A.3
    add  T1, Y3, Y3  ; B2.3 = B.3 + B.3
    add  Y2, Y2, Y2  ; A2.3 = A.3 + A.3
    sub  Z3, Z3, T1  ; X.3 = AA.3 - B2.3
    mulh T5, Z2, Z2
    sub  Y3, Y3, Z3  ; E.3 = B.3 - X.3
    mulh T5, Y2, Y3
    mulu T5, T5
    mulu T6, T5
    mull T4, Y2, Y3
    mull T6, Z2, Z2
    mulp T5, T6
    mulp T5, T5
    cor  Y2, T4, T5  ; F.3 = A2.3 * E.3
    cor  Z2, T6, T5  ; Y4.3 = YY.3 * YY.3
    mulh T5, Z3, Z3
    sub  Y2, Y2, Z2  ; Y.3 = F.3 - Y4.3
    mulh T6, X3, Z2
    mulh T5, Y2, Y2
    mulu T6, T5
    mulu T6, T6
    mulp T5, T6
    mulu T4, T5
    mull T6, Z3, Z3
    mulp T5, T6
    cor  Y3, T6, T5  ; XX.4 = X.3 * X.3
    add  T1, Y3, Y3  ; XX2.4 = XX.4 + XX.4
    mulh T6, Z1, Y1
    mull T4, X3, Z2
    mulp T3, T4
    mull T6, Y2, Y2
    mulu T2, T6
    add  Z2, T1, Y3  ; XX3.4 = XX2.4 + XX.4
    cor  X3, T4, T5  ; W.3 = W.2 * Y4.3
    cor  Y3, T6, T3  ; YY.4 = Y.3 * Y.3
    mull T5, Z1, Y1
    add  Y1, Z2, X3  ; A.4 = XX3.4 + W.3
    mulp T6, T2
    mulh T4, Z3, Y3
    mulh T4, Y1, Y1
    mulu T4, T4
    mulu T5, T4
    cor  Z1, T5, T6  ; Z.1 = Z1 * Y.0
    mulh T5, Z1, X1
    mulp T6, T5
    mulp T4, T4
    mull T3, Z3, Y3
    mull T5, Y1, Y1
    mulu T4, T5
    cor  Z2, T3, T4  ; B.4 = X.3 * YY.4
    add  X3, Z2, Z2  ; B2.4 = B.4 + B.4
    mull T5, Z1, X1
    cor  X1, T5, T6  ; AA.4 = A.4 * A.4
    sub  X3, X1, X3  ; X3 = AA.4 - B2.4
    add  X1, Y1, Y1  ; A2.4 = A.4 + A.4
    mulp T6, T4
    sub  Y1, Z2, X3  ; E.4 = B.4 - X3
    cor  Z1, T5, T6  ; Z.2 = Z.1 * Y.1
    mulh T5, X1, Y1
    mulh T6, Z1, X2
    mulh T5, Y3, Y3
    mulu T5, T5
    mulu T6, T5
    mulu T4, T6
    mull T3, Y3, Y3
    mull T6, X1, Y1
    mulp T5, T6
    mulp T2, T5
    mull T4, Z1, X2
    mulp T5, T4
    cor  X1, T3, T5  ; Y4.4 = YY.4 * YY.4
    cor  Y1, T6, T2  ; F.4 = A2.4 * E.4
    cor  Z1, T4, T5  ; Z.3 = Z.2 * Y.2
    mulh T5, Z1, Y2
    sub  X1, Y1, X1  ; Y.4 = F.4 - Y4.4
    set  half
    mulh T5, X1, T0
    mulu T5, T5
    mulu T5, T5
    mulp T6, T5
    mull T5, Z1, Y2
    mulp T4, T5
    mull T5, X1, T0
    cor  Z3, T5, T6  ; Z3 = Z.3 * Y.3
    cor  Y3, T5, T4  ; Y3 = Y.4 * 1/2
    finish
