// Four inputs and two outputs: two clients share one unit of each kind. Client 0 wins a tie. A client
// holds its request until `done`, and takes the result in that cycle.
module alu (
    input  wire         clk, rst_n,
    input  wire [7:0]   top_bit,
    input  wire [255:0] m,
    input  wire [1:0]   asks,
    input  wire [2:0]   unit0, unit1,
    input  wire [255:0] left0, right0, left1, right1,
    output wire [1:0]   done,
    output wire [255:0] result0, result1
);
    `include "names.vh"

    wire [4:0] wants0 = {4'b0, asks[0]} << unit0;
    wire [4:0] wants1 = {4'b0, asks[1]} << unit1;

    wire mul_busy, mul_last, div_busy, div_ready;
    reg  mul_served_0;
    wire mul_serves_0 = mul_busy ? mul_served_0 : wants0[MUL];
    always @(posedge clk) mul_served_0 <= mul_serves_0;

    wire [255:0] sum, difference, product, quotient;
    mod_add adder (
        .a(wants0[ADD] ? left0 : left1), .b(wants0[ADD] ? right0 : right1), .m(m), .result(sum));
    mod_sub subtractor (
        .a(wants0[SUB] ? left0 : left1), .b(wants0[SUB] ? right0 : right1), .m(m), .result(difference));
    mod_mul multiplier (
        .clk(clk), .rst_n(rst_n), .run(wants0[MUL] || wants1[MUL]), .top_bit(top_bit),
        .a(mul_serves_0 ? left0 : left1), .b(mul_serves_0 ? right0 : right1), .m(m),
        .busy(mul_busy), .last(mul_last), .result(product));
    mod_div divider (
        .clk(clk), .rst_n(rst_n), .start((wants0[DIV] || wants1[DIV]) && !div_busy),
        .take((wants0[QUOTIENT] || wants1[QUOTIENT]) && div_ready),
        .y(wants0[DIV] ? left0 : left1), .x(wants0[DIV] ? right0 : right1), .m(m),
        .busy(div_busy), .ready(div_ready), .result(quotient));

    assign done[0] = |(wants0 & {div_ready, !div_busy, mul_last && mul_serves_0, 2'b11});
    assign done[1] = |(wants1 & {div_ready, !div_busy && !wants0[DIV], mul_last && !mul_serves_0,
                                 !wants0[SUB], !wants0[ADD]});
    assign result0 = unit0 == MUL ? product : unit0 == QUOTIENT ? quotient : unit0 == ADD ? sum : difference;
    assign result1 = unit1 == MUL ? product : unit1 == QUOTIENT ? quotient : unit1 == ADD ? sum : difference;
endmodule
