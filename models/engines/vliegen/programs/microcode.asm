; Microcode of the Vliegen processor. docs/engines/vliegen.md gives the instructions and the format.
; The host starts a program at its label. Work memory, and the modulus, last from program to program.
; Values are in Montgomery form and below twice the modulus, unless they are called plain.

words p p_dash p_r2 p_minus_2  n n_dash n_r2 n_minus_2      ; per modulus: m, -1/m, R^2 and m - 2, all plain
words plain_one zero one a b
words x y                                                   ; the point P
words Xq Zq Xs Zs                                           ; the ladder's Q and S = Q + P
words Xd Zd Xe Ze                                           ; what its idle steps work on
words X1 Y1 Z1 X2 Y2 Z2                                     ; homogeneous points: x = X/Z, y = Y/Z
words base power
words U V W T E A B C

macro use m m_dash
    ldp  m
    ldpi m_dash
end

macro input value r2
    in   value
    mm   value, value, r2
end

; Gives a plain number of at most the modulus. The host reads the modulus as 0.
macro output value
    mm   T, value, plain_one
    out  T
end

; ---- The paper's point multiplication ----

; In: p, its three constants, 1, a, b.
load_curve:
    in   p
    in   p_dash
    in   p_r2
    in   p_minus_2
    in   plain_one
    use  p, p_dash
    mm   one, plain_one, p_r2
    input a, p_r2
    input b, p_r2
    sub  zero, one, one
    halt

; In: the x of P.
load_x:
    use  p, p_dash
    input x, p_r2
    halt

; The paper's ECPAPD, after Izu, Moeller and Takagi. Point 2 becomes the sum, and point 1 its own double:
;   X(sum) = 2 (X1 Z2 + X2 Z1) (X1 X2 + a Z1 Z2) + 4b (Z1 Z2)^2 - x Z(sum),  Z(sum) = (X1 Z2 - X2 Z1)^2
;   X(double) = (U^2 - a V^2)^2 - 8b U V^3,  Z(double) = 4 (U V (U^2 + a V^2) + b V^4)
; Point 1 is doubled as (U : V) = (X1 Z2 : Z1 Z2), so that both halves share b V^2.
macro step X1 Z1 X2 Z2
    mm   U, X1, Z2
    mm   V, Z1, Z2
    mm   W, X2, Z1
    mm   T, X1, X2
    sub  E, U, W
    mm   Z2, E, E       ; Z(sum)
    add  W, U, W
    mm   A, a, V
    add  T, T, A
    mm   T, T, W
    mm   W, V, V
    mm   B, b, W        ; b V^2
    add  C, B, B
    add  T, T, C
    add  T, T, T
    mm   E, x, Z2
    sub  X2, T, E       ; X(sum)
    mm   A, a, W        ; a V^2
    mm   E, U, U
    mm   U, U, V
    sub  T, E, A
    mm   T, T, T
    mm   C, U, B
    add  C, C, C
    add  C, C, C
    add  C, C, C
    sub  X1, T, C       ; X(double)
    add  A, E, A
    mm   A, A, U
    mm   B, B, W
    add  A, A, A        ; each term is doubled on its own, which makes the 18 sums
    add  A, A, A        ; that the paper's cycle counts imply
    add  B, B, B
    add  B, B, B
    add  Z1, A, B       ; Z(double)
end

; In: k. Gives Q = kP and S = Q + P in 255 steps whatever k is: a leading zero gets an idle step.
; Every path from here to a halt takes the same time.
ladder:
    in   T
    ldk  T
    mov  Xq, x
    mov  Zq, one
    mm   T, x, x        ; S = 2P = ((x^2 - a)^2 - 8bx : 4 (x (x^2 + a) + b))
    sub  E, T, a
    mm   E, E, E
    mm   B, b, x
    add  B, B, B
    add  B, B, B
    add  B, B, B
    sub  Xs, E, B
    add  T, T, a
    mm   T, T, x
    add  T, T, b
    add  T, T, T
    add  Zs, T, T
    setn 255
leading_zero:
    jk1  next_bit
    shk
    step Xd, Zd, Xe, Ze
    djnz leading_zero
    jk1  ladder_done
    mov  Zq, zero       ; k = 0
    halt
next_bit:
    shk
    jk1  bit_is_one
    step Xq, Zq, Xs, Zs
    djnz next_bit
ladder_done:
    nop
    halt
bit_is_one:
    step Xs, Zs, Xq, Zq
    djnz next_bit
    nop
    halt

; The paper's MI: power = 1/Zq, by Fermat. Zero stays zero.
invert:
    mov  base, Zq
    ldk  p_minus_2
    setn 255
; power = base^K, where K's top bit is set and N more bits follow.
raise:
    mov  power, base
square:
    shk
    mm   power, power, power
    jk1  multiply
    djnz square
    halt
multiply:
    mm   power, power, base
    djnz square
    halt

; Out: the affine x of Q, after invert.
output_x:
    mm   T, Xq, power
    output T
    halt

; ---- Not in the paper: the rest of ECDSA ----

macro curve_side
    mm   base, x, x
    add  base, base, a
    mm   base, base, x
    add  base, base, b
end

; In: the y of P.
load_y:
    input y, p_r2
    halt

; Out: 0 if P is on the curve.
check_point:
    curve_side
    mm   T, y, y
    sub  T, T, base
    output T
    halt

; In: (p + 1)/4, which has 254 bits. Gives power = the square root of x^3 + ax + b, if there is one.
square_root:
    curve_side
    in   T
    ldk  T
    shk
    shk
    setn 253
    jmp  raise

; Out: both roots. The first becomes the y of P.
output_roots:
    mov  y, power
    output y
    sub  T, zero, y
    output T
    halt

; Point 1 = Q with its y, after Brier and Joye:
;   2 y y(Q) = 2b + (a + x x(Q)) (x + x(Q)) - x(S) (x - x(Q))^2
; That fails if S is infinity, where Q = -P, and if Q is. The nops keep the time the same.
recover_y:
    mm   U, x, Zq
    sub  V, U, Xq
    mm   V, V, V
    mm   V, V, Xs
    add  U, U, Xq
    mm   T, a, Zq
    mm   W, x, Xq
    add  T, T, W
    mm   T, T, U
    mm   B, Zq, Zq
    mm   B, B, b
    add  B, B, B
    add  T, T, B
    mm   T, T, Zs
    sub  Y1, T, V
    add  W, y, y
    mm   W, W, Zq
    mm   W, W, Zs
    mm   X1, Xq, W
    mm   Z1, Zq, W
    sub  T, zero, y
    jz   q_is_minus_p, Zs
    nop
    nop
    jmp  test_q
q_is_minus_p:
    mov  X1, x
    mov  Y1, T
    mov  Z1, one
test_q:
    jz   q_is_infinity, Zq
    nop
    halt
q_is_infinity:
    mov  Y1, one        ; X1 and Z1 are zero already
    halt

; Point 2 = point 1.
keep_point:
    mov  X2, X1
    mov  Y2, Y1
    mov  Z2, Z1
    halt

; Point 2 = P.
keep_p:
    mov  X2, x
    mov  Y2, y
    mov  Z2, one
    halt

; sum = P1 Q2 + P2 Q1, given the products P1 P2 and Q1 Q2.
macro cross sum P1 Q1 P2 Q2 PP QQ
    add  sum, P1, Q1
    add  T, P2, Q2
    mm   sum, sum, T
    sub  sum, sum, PP
    sub  sum, sum, QQ
end

macro triple result value
    add  T, value, value
    add  result, T, value
end

; Point 1 = point 1 + point 2, by the complete formulas of Renes, Costello and Batina, which also hold for
; equal, opposite and infinite points. With XY = X1 Y2 + X2 Y1, and XZ and YZ alike:
;   F, G = Y1 Y2 -, + (a XZ + 3b Z1 Z2),  H = 3 X1 X2 + a Z1 Z2,  J = a (X1 X2 - a Z1 Z2) + 3b XZ
;   X = XY F - YZ J,  Y = F G + H J,  Z = YZ G + XY H
words XX YY ZZ XY XZ YZ F G H J
add_points:
    mm   XX, X1, X2
    mm   YY, Y1, Y2
    mm   ZZ, Z1, Z2
    cross XY, X1, Y1, X2, Y2, XX, YY
    cross XZ, X1, Z1, X2, Z2, XX, ZZ
    cross YZ, Y1, Z1, Y2, Z2, YY, ZZ
    triple B, b
    mm   U, a, XZ
    mm   V, B, ZZ
    add  U, U, V
    sub  F, YY, U
    add  G, YY, U
    mm   A, a, ZZ
    triple H, XX
    add  H, H, A
    sub  J, XX, A
    mm   J, J, a
    mm   V, B, XZ
    add  J, J, V
    mm   U, XY, F
    mm   V, YZ, J
    sub  X1, U, V
    mm   U, F, G
    mm   V, H, J
    add  Y1, U, V
    mm   U, YZ, G
    mm   V, XY, H
    add  Z1, U, V
    halt

; Makes point 1 the Q of invert and output_x.
invert_point:
    mov  Xq, X1
    mov  Zq, Z1
    jmp  invert

; Out: the affine y of point 1, after invert_point.
output_y:
    mm   T, Y1, power
    output T
    halt

; In: the order n and its three constants, and k or s. Gives power = its inverse modulo n.
invert_scalar:
    in   n
    in   n_dash
    in   n_r2
    in   n_minus_2
    use  n, n_dash
    input base, n_r2
    ldk  n_minus_2
    setn 255
    jmp  raise

; In: the x of kG, d, e. Out: r and s = (e + r d) / k.
finish_signature:
    input U, n_r2
    input V, n_r2
    input E, n_r2
    output U
    mm   V, U, V
    add  V, V, E
    mm   V, V, power
    output V
    halt

; In: e or r. Out: it, divided by s.
divide_by_s:
    input U, n_r2
    mm   U, U, power
    output U
    halt

; In: x, r. Out: 0 if they are equal modulo n.
compare:
    use  n, n_dash
    input U, n_r2
    input V, n_r2
    sub  U, U, V
    output U
    halt
