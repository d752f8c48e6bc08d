; The field work around a point multiplication. The paper gives none of these programs.
; Outputs are X3 and Y3. "cor x, x, T0" with T0 = 0 reduces any 256-bit x.

; Fails unless (X1, Y1) is on the curve. X2 = b.
program check_point
    mul  T1, X1, X1
    add  T1, T1, T0
    mul  T1, T1, X1
    add  T1, T1, X2
    mul  T2, Y1, Y1
    bne  T1, T2, off_curve
    nop
    finish
off_curve:
    fail

; x^3 + ax + b, for X1 = x and Y1 = b.
program curve_side
    mul  T1, X1, X1
    add  T1, T1, T0
    mul  T1, T1, X1
    add  X3, T1, Y1
    finish

; One step of a power: X1^2, and X1^2 Y1.
program square
    mul  X3, X1, X1
    finish

program square_multiply
    mul  T1, X1, X1
    mul  X3, T1, Y1
    finish

; Fails unless X1^2 = Y1. Gives -X1.
program check_root
    mul  T1, X1, X1
    set  zero
    bne  T1, Y1, no_root
    sub  X3, T0, X1
    finish
no_root:
    fail

; The affine x of (X1, Y1, Z), for Z1 = 1/Z.
program affine_x
    mul  T1, Z1, Z1
    mul  X3, X1, T1
    finish

program affine_xy
    mul  T1, Z1, Z1
    mul  X3, X1, T1
    mul  T1, T1, Z1
    mul  Y3, Y1, T1
    finish

; r = x and s = (e + r d) / k, for X1 = x, Y1 = e, Z1 = d, X2 = 1/k.
program ecdsa_sign
    set  order
    set  zero
    cor  X3, X1, T0
    cor  Y1, Y1, T0
    mul  T1, X3, Z1
    add  T1, T1, Y1
    mul  Y3, T1, X2
    finish

; e/s and r/s, for X1 = e, Y1 = r, Z1 = 1/s.
program ecdsa_scalars
    set  order
    set  zero
    cor  X1, X1, T0
    mul  X3, X1, Z1
    mul  Y3, Y1, Z1
    finish

; X1 + Y1 modulo the order.
program add_scalars
    set  order
    set  zero
    cor  X1, X1, T0
    cor  Y1, Y1, T0
    add  X3, X1, Y1
    finish

; s = (k - r d) / (1 + d), for X1 = r, Y1 = k, Z1 = d, X2 = 1/(1 + d). Also gives r + k.
program sm2_sign
    set  order
    add  Y3, X1, Y1
    mul  T1, X1, Z1
    sub  T1, Y1, T1
    mul  X3, T1, X2
    finish
