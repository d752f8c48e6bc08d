// What a step asks of the ALU. DIV only starts a division, and QUOTIENT waits for it.
localparam [2:0] ADD = 0, SUB = 1, MUL = 2, DIV = 3, QUOTIENT = 4;

// What a step reads. It can write those up to V.
localparam [3:0] X1 = 0, Y1 = 1, T1 = 2, T2 = 3, T3 = 4, U = 5, V = 6, W = 7, X2 = 8, Y2 = 9,
                 CURVE_A = 10, CURVE_B = 11, ONE = 12, ZERO = 13;

// The first step of each schedule. Those from SIGNATURE on work modulo the order.
localparam [5:0] POINT_ADD = 0, POINT_DOUBLE = 10, COPY = 23, POLYNOMIAL = 25, CHECK_Y = 29,
                 ROOT_START = 31, ROOT_SQUARE = 34, ROOT_TIMES = 35, ROOT_NEGATE = 36, ROOT_CHECK = 37,
                 SIGNATURE = 40, SCALARS = 46, VERDICT = 51;

// What is added to a point. The first four are in the order of Shamir's bits of u2 and u1.
localparam [2:0] NOTHING = 0, GENERATOR = 1, POINT_Q = 2, OTHER_POINT = 3, POINT_VW = 4;
