// The four units of the ALU. All work on plain residues modulo an odd m of up to 256 bits.

// Add, then reduce. It also reduces any a below 2m if b is 0.
module mod_add (
    input  wire [255:0] a, b, m,
    output wire [255:0] result
);
    wire [256:0] sum = {1'b0, a} + {1'b0, b};
    wire [257:0] reduced = {1'b0, sum} - {2'b0, m};
    assign result = reduced[257] ? sum[255:0] : reduced[255:0];
endmodule

module mod_sub (
    input  wire [255:0] a, b, m,
    output wire [255:0] result
);
    wire [256:0] difference = {1'b0, a} - {1'b0, b};
    assign result = difference[255:0] + (difference[256] ? m : 256'd0);
endmodule

// Shift and add, a bit of b in each cycle. The operands stay until the cycle in which `last` is set.
module mod_mul (
    input  wire         clk, rst_n, run,
    input  wire [7:0]   top_bit,
    input  wire [255:0] a, b, m,
    output wire         busy, last,
    output wire [255:0] result
);
    reg  [7:0]   bits_done;
    reg  [255:0] product;
    wire [255:0] doubled;

    mod_add double (.a(product), .b(product), .m(m), .result(doubled));
    mod_add add (.a(doubled), .b(b[top_bit - bits_done] ? a : 256'd0), .m(m), .result(result));

    assign busy = bits_done != 0;
    assign last = bits_done == top_bit;

    always @(posedge clk) begin
        if (!rst_n || !run || last) begin
            bits_done <= 0;
            product <= 0;
        end else begin
            bits_done <= bits_done + 8'd1;
            product <= result;
        end
    end
endmodule

// The binary division y/x, with a subtraction and a halving in each cycle. It never ends if x is 0.
module mod_div (
    input  wire         clk, rst_n, start, take,
    input  wire [255:0] y, x, m,
    output reg          busy,
    output wire         ready,
    output wire [255:0] result
);
    // Throughout, a·x = u·y and b·x = v·y modulo m.
    reg [255:0] u, v, a, b;

    wire both_odd = u[0] && v[0];
    wire shrinks_u = both_odd ? u >= v : !u[0];
    wire [255:0] value = (shrinks_u ? u : v) - (!both_odd ? 256'd0 : shrinks_u ? v : u);
    wire [255:0] factor;
    mod_sub sub (.a(shrinks_u ? a : b), .b(!both_odd ? 256'd0 : shrinks_u ? b : a), .m(m), .result(factor));
    wire [256:0] even_factor = {1'b0, factor} + (factor[0] ? {1'b0, m} : 257'd0);

    assign ready = u == 1 || v == 1;
    assign result = u == 1 ? a : b;

    always @(posedge clk) begin
        busy <= rst_n && (start || busy && !take);
        if (start) begin
            u <= x;
            v <= m;
            a <= y;
            b <= 0;
        end else if (!ready && shrinks_u) begin
            u <= value >> 1;
            a <= even_factor[256:1];
        end else if (!ready) begin
            v <= value >> 1;
            b <= even_factor[256:1];
        end
    end
endmodule
