// The state machine over the schedules. It takes a step in each cycle in which both sequencers rest.
// Sequencer 0 adds the point `addend` to the point `target`, and sequencer 1 doubles the point `doubled`.
module control (
    input  wire       clk, rst_n, start,
    input  wire [2:0] op,
    output wire       loads,
    output reg        done, ok,

    input  wire [1:0] busy,
    output reg  [1:0] starts,
    output reg  [5:0] schedule,
    output reg        modulo_order, target, doubled,
    output reg  [2:0] addend,

    input  wire [7:0] top_bit,
    // Selects a bit of u, of v and of the exponent (p + 1)/4.
    output wire [7:0] next_bit,
    input  wire       u_bit, v_bit, root_bit,
    input  wire       same_x, same_y, same_parity, t1_is_zero, point_has_zero
);
    `include "names.vh"

    localparam [2:0] SIGN = 0, VERIFY = 1, MULTIPLY = 2, MULTIPLY_ADD = 3, DECOMPRESS = 4;
    localparam [4:0] IDLE = 0, CHECK = 1, CHECK_END = 2, CHECKED = 3, SUM = 4,
                     LOAD_LOW = 5, LOAD_HIGH = 6, DOUBLE_HIGH = 7, SKIP_ZEROS = 8, LADDER = 9, PAIR = 10,
                     LOAD_G = 11, ADD_Q = 12, SHAMIR = 13, COMPARE = 14,
                     ROOT = 15, SQUARE = 16, TIMES = 17, FINISH = 18;

    reg [4:0] state, after_sum;
    reg [2:0] job;
    reg [1:0] infinite;
    reg [8:0] bits_left;

    // The search for the leading one needs no ALU.
    wire moves = busy == 0 || state == SKIP_ZEROS;
    wire adds_nothing = addend == NOTHING || addend == OTHER_POINT && infinite[!target];
    assign next_bit = bits_left[7:0] - 8'd1;
    assign loads = state == IDLE && start;

    always @* begin
        starts = 2'b01;
        schedule = POINT_ADD;
        case (state)
            CHECK:       schedule = POLYNOMIAL;
            CHECK_END:   schedule = job == DECOMPRESS ? ROOT_START : CHECK_Y;
            SUM:
                if (adds_nothing) starts = 0;
                else if (infinite[target]) schedule = COPY;
                else if (same_x) starts = {same_y, 1'b0};
            DOUBLE_HIGH: starts = 2'b10;
            PAIR:        starts = {1'b1, !same_x};
            LADDER:
                if (bits_left == 0 && job == SIGN) schedule = SIGNATURE;
                else starts = 0;
            LOAD_G:      schedule = SCALARS;
            SHAMIR:      starts = {!infinite[0], 1'b0};
            COMPARE:     schedule = VERDICT;
            SQUARE:      schedule = bits_left != 0 ? ROOT_SQUARE : same_parity ? ROOT_CHECK : ROOT_NEGATE;
            TIMES:       schedule = ROOT_TIMES;
            default:     starts = 0;
        endcase
        if (!moves) starts = 0;
    end

    task sum(input into, input [2:0] point, input [4:0] next);
        begin
            target <= into;
            doubled <= into;
            addend <= point;
            after_sum <= next;
            state <= SUM;
        end
    endtask

    always @(posedge clk) begin
        if (starts != 0) modulo_order <= schedule >= SIGNATURE;
        if (!rst_n) begin
            state <= IDLE;
            done <= 0;
            ok <= 0;
        end else if (moves) begin
            case (state)
                IDLE:
                    if (start) begin
                        job <= op;
                        done <= 0;
                        ok <= 0;
                        infinite <= 2'b11;
                        target <= 0;
                        addend <= op == SIGN ? GENERATOR : POINT_Q;
                        state <= op == SIGN ? LOAD_LOW : CHECK;
                    end
                CHECK: begin
                    bits_left <= {1'b0, top_bit} + 9'd1;
                    state <= CHECK_END;
                end
                CHECK_END: state <= job == DECOMPRESS ? ROOT : CHECKED;
                CHECKED:
                    if (!t1_is_zero) begin
                        done <= 1;
                        state <= IDLE;
                    end else if (job == MULTIPLY_ADD && addend == POINT_Q) begin
                        addend <= POINT_VW;
                        state <= CHECK;
                    end else begin
                        addend <= POINT_Q;
                        state <= job == VERIFY ? LOAD_G : LOAD_LOW;
                    end
                SUM: begin
                    if (!adds_nothing) infinite[target] <= !infinite[target] && same_x && !same_y;
                    state <= after_sum;
                end

                // The Montgomery ladder. Point 1 stays ahead of point 0 by the point that is multiplied.
                LOAD_LOW:  sum(0, addend, LOAD_HIGH);
                LOAD_HIGH: sum(1, addend, DOUBLE_HIGH);
                DOUBLE_HIGH: begin
                    bits_left <= {1'b0, top_bit} + 9'd1;
                    state <= SKIP_ZEROS;
                end
                SKIP_ZEROS: begin
                    bits_left <= bits_left - 9'd1;
                    if (u_bit || bits_left == 1) state <= LADDER;
                end
                LADDER:
                    if (bits_left != 0) begin
                        bits_left <= bits_left - 9'd1;
                        target <= !u_bit;
                        doubled <= u_bit;
                        addend <= OTHER_POINT;
                        state <= PAIR;
                    end else if (job == MULTIPLY_ADD) begin
                        sum(0, POINT_VW, FINISH);
                    end else begin
                        target <= 0;
                        state <= FINISH;
                    end
                PAIR: begin
                    infinite[target] <= same_x;
                    state <= LADDER;
                end

                // Shamir's trick, with G + Q in point 1.
                LOAD_G: sum(1, GENERATOR, ADD_Q);
                ADD_Q:  sum(1, POINT_Q, SHAMIR);
                SHAMIR: begin
                    sum(0, {1'b0, u_bit, v_bit}, bits_left == 1 ? COMPARE : SHAMIR);
                    bits_left <= bits_left - 9'd1;
                end
                COMPARE: state <= FINISH;

                // Square and multiply.
                ROOT: begin
                    bits_left <= bits_left - 9'd1;
                    if (root_bit) state <= SQUARE;
                end
                SQUARE:
                    if (bits_left == 0) begin
                        state <= FINISH;
                    end else begin
                        bits_left <= bits_left - 9'd1;
                        if (root_bit) state <= TIMES;
                    end
                TIMES: state <= SQUARE;

                default: begin
                    case (job)
                        SIGN:       ok <= !point_has_zero;
                        VERIFY:     ok <= !infinite[0] && t1_is_zero;
                        DECOMPRESS: ok <= t1_is_zero;
                        default:    ok <= !infinite[0];
                    endcase
                    done <= 1;
                    state <= IDLE;
                end
            endcase
        end
    end
endmodule
