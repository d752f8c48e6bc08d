// Steps through one schedule on the ALU. It has two temporaries of its own, and shares the third.
module sequencer (
    input  wire         clk, rst_n, start,
    input  wire [5:0]   schedule,
    output reg          busy,

    input  wire [255:0] x1, y1, x2, y2, t3, u, v, w, curve_a, curve_b,
    output reg  [255:0] t1,
    // One bit for each register that takes `result` at the next edge.
    output wire [15:0]  writes,
    // x1 takes t1 at the next edge.
    output wire         writes_x3,
    input  wire         t3_is_taken,
    output wire         holds_t3,

    output wire         asks,
    output reg  [2:0]   unit,
    output wire [255:0] left, right,
    input  wire         done,
    input  wire [255:0] result
);
    `include "names.vh"

    localparam [1:0] NEXT = 0, LAST = 1, KEEP_X3 = 2;

    reg [255:0] t2;
    reg [5:0] step;
    reg [3:0] target, left_name, right_name;
    reg [1:0] then;

    `define STEP {target, unit, left_name, right_name, then}
    always @* begin
        case (step)
            // Table 1 of the paper: (x1, y1) += (x2, y2).
            POINT_ADD:         `STEP = {T1, SUB, Y2, Y1, NEXT};
            POINT_ADD + 1:     `STEP = {T2, SUB, X2, X1, NEXT};
            POINT_ADD + 2:     `STEP = {ZERO, DIV, T1, T2, NEXT};
            POINT_ADD + 3:     `STEP = {T3, ADD, X1, X2, NEXT};
            POINT_ADD + 4:     `STEP = {T2, QUOTIENT, T1, T2, NEXT};
            POINT_ADD + 5:     `STEP = {T1, MUL, T2, T2, NEXT};
            POINT_ADD + 6:     `STEP = {T1, SUB, T1, T3, NEXT};
            POINT_ADD + 7:     `STEP = {T1, SUB, X1, T1, KEEP_X3};
            POINT_ADD + 8:     `STEP = {T1, MUL, T2, T1, NEXT};
            POINT_ADD + 9:     `STEP = {Y1, SUB, T1, Y1, LAST};
            // Table 2: (x1, y1) *= 2.
            POINT_DOUBLE:      `STEP = {T1, MUL, X1, X1, NEXT};
            POINT_DOUBLE + 1:  `STEP = {T2, ADD, T1, T1, NEXT};
            POINT_DOUBLE + 2:  `STEP = {T1, ADD, T1, T2, NEXT};
            POINT_DOUBLE + 3:  `STEP = {T1, ADD, T1, CURVE_A, NEXT};
            POINT_DOUBLE + 4:  `STEP = {T2, ADD, Y1, Y1, NEXT};
            POINT_DOUBLE + 5:  `STEP = {ZERO, DIV, T1, T2, NEXT};
            POINT_DOUBLE + 6:  `STEP = {T3, ADD, X1, X1, NEXT};
            POINT_DOUBLE + 7:  `STEP = {T2, QUOTIENT, T1, T2, NEXT};
            POINT_DOUBLE + 8:  `STEP = {T1, MUL, T2, T2, NEXT};
            POINT_DOUBLE + 9:  `STEP = {T1, SUB, T1, T3, NEXT};
            POINT_DOUBLE + 10: `STEP = {T1, SUB, X1, T1, KEEP_X3};
            POINT_DOUBLE + 11: `STEP = {T1, MUL, T2, T1, NEXT};
            POINT_DOUBLE + 12: `STEP = {Y1, SUB, T1, Y1, LAST};

            COPY:              `STEP = {X1, ADD, X2, ZERO, NEXT};
            COPY + 1:          `STEP = {Y1, ADD, Y2, ZERO, LAST};
            // t1 = x2³ + a·x2 + b, and then 0 if that is y2².
            POLYNOMIAL:        `STEP = {T1, MUL, X2, X2, NEXT};
            POLYNOMIAL + 1:    `STEP = {T1, ADD, T1, CURVE_A, NEXT};
            POLYNOMIAL + 2:    `STEP = {T1, MUL, T1, X2, NEXT};
            POLYNOMIAL + 3:    `STEP = {T1, ADD, T1, CURVE_B, LAST};
            CHECK_Y:           `STEP = {T2, MUL, Y2, Y2, NEXT};
            CHECK_Y + 1:       `STEP = {T1, SUB, T2, T1, LAST};
            // y1 is raised to the root of t3, and t1 ends as 0 if it is one.
            ROOT_START:        `STEP = {X1, ADD, X2, ZERO, NEXT};
            ROOT_START + 1:    `STEP = {T3, ADD, T1, ZERO, NEXT};
            ROOT_START + 2:    `STEP = {Y1, ADD, T1, ZERO, LAST};
            ROOT_SQUARE:       `STEP = {Y1, MUL, Y1, Y1, LAST};
            ROOT_TIMES:        `STEP = {Y1, MUL, Y1, T3, LAST};
            ROOT_NEGATE:       `STEP = {Y1, SUB, ZERO, Y1, NEXT};
            ROOT_CHECK:        `STEP = {T1, MUL, Y1, Y1, NEXT};
            ROOT_CHECK + 1:    `STEP = {T1, SUB, T1, T3, LAST};

            // With k in u, the digest in v and d in w: (x1, y1) becomes (r, s).
            SIGNATURE:         `STEP = {X1, ADD, X1, ZERO, NEXT};
            SIGNATURE + 1:     `STEP = {V, ADD, V, ZERO, NEXT};
            SIGNATURE + 2:     `STEP = {T1, MUL, X1, W, NEXT};
            SIGNATURE + 3:     `STEP = {T1, ADD, T1, V, NEXT};
            SIGNATURE + 4:     `STEP = {ZERO, DIV, T1, U, NEXT};
            SIGNATURE + 5:     `STEP = {Y1, QUOTIENT, T1, U, LAST};
            // With s in u, the digest in v and r in w: v becomes u1, and u becomes u2.
            SCALARS:           `STEP = {ZERO, DIV, ONE, U, NEXT};
            SCALARS + 1:       `STEP = {V, ADD, V, ZERO, NEXT};
            SCALARS + 2:       `STEP = {T1, QUOTIENT, ONE, U, NEXT};
            SCALARS + 3:       `STEP = {V, MUL, V, T1, NEXT};
            SCALARS + 4:       `STEP = {U, MUL, W, T1, LAST};
            // t1 = 0 if x1 is r.
            VERDICT:           `STEP = {T1, ADD, X1, ZERO, NEXT};
            default:           `STEP = {T1, SUB, T1, W, LAST};
        endcase
    end
    `undef STEP

    // One multiplexer for each of this sequencer's two inputs of the ALU.
    wire [3:0] names [0:1];
    assign names[0] = left_name;
    assign names[1] = right_name;
    genvar side;
    generate
        for (side = 0; side < 2; side = side + 1) begin : operand
            reg [255:0] value;
            always @* begin
                case (names[side])
                    X1:      value = x1;
                    Y1:      value = y1;
                    T1:      value = t1;
                    T2:      value = t2;
                    T3:      value = t3;
                    U:       value = u;
                    V:       value = v;
                    W:       value = w;
                    X2:      value = x2;
                    Y2:      value = y2;
                    CURVE_A: value = curve_a;
                    CURVE_B: value = curve_b;
                    ONE:     value = 1;
                    default: value = 0;
                endcase
            end
        end
    endgenerate
    assign left = operand[0].value;
    assign right = operand[1].value;

    assign asks = busy && !(target == T3 && t3_is_taken);
    assign holds_t3 = busy && step <= POINT_ADD + 6;
    assign writes = {15'b0, done} << target;
    assign writes_x3 = done && then == KEEP_X3;

    always @(posedge clk) begin
        busy <= rst_n && (start || busy && !(done && then == LAST));
        if (start) step <= schedule;
        else if (done) step <= step + 6'd1;
        if (writes[T1]) t1 <= result;
        if (writes[T2]) t2 <= result;
    end
endmodule
