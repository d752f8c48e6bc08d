// The ECDSA unit of Glas, Sander, Stuckert, Müller-Glaser and Becker, "Prime Field ECDSA Signature Processing
// for Reconfigurable Embedded Systems" (2011), written from the paper's description.
//
//   op  job         u_in  v_in    w_in  qx_in, qy_in        x_out, y_out
//   0   sign        k     digest  d                         r, s
//   1   verify      s     digest  r     Q
//   2   k·Q         k                   Q                   the point
//   3   k·Q + A     k     ax      ay    Q                   the point
//   4   decompress                      x, the parity of y  the point; P-256 only
//
// The inputs are taken in the cycle of `start`, and `done` stays set until the next. The unit checks that
// points lie on the curve. Its caller must keep scalars in 1 to n - 1, and coordinates below p.
// Its time depends on the nonce, so it is unfit for real keys.
module ecdsa_unit (
    input  wire         clk, rst_n, start, p224_in,
    input  wire [2:0]   op,
    input  wire [255:0] u_in, v_in, w_in, qx_in, qy_in,
    output wire         done, ok,
    output wire [255:0] x_out, y_out
);
    `include "names.vh"

    // NIST SP 800-186.
    localparam [255:0]
        P_256  = 256'hffffffff_00000001_00000000_00000000_00000000_ffffffff_ffffffff_ffffffff,
        N_256  = 256'hffffffff_00000000_ffffffff_ffffffff_bce6faad_a7179e84_f3b9cac2_fc632551,
        B_256  = 256'h5ac635d8_aa3a93e7_b3ebbd55_769886bc_651d06b0_cc53b0f6_3bce3c3e_27d2604b,
        GX_256 = 256'h6b17d1f2_e12c4247_f8bce6e5_63a440f2_77037d81_2deb33a0_f4a13945_d898c296,
        GY_256 = 256'h4fe342e2_fe1a7f9b_8ee7eb4a_7c0f9e16_2bce3357_6b315ece_cbb64068_37bf51f5,
        P_224  = 256'hffffffff_ffffffff_ffffffff_ffffffff_00000000_00000000_00000001,
        N_224  = 256'hffffffff_ffffffff_ffffffff_ffff16a2_e0b8f03e_13dd2945_5c5c2a3d,
        B_224  = 256'hb4050a85_0c04b3ab_f5413256_5044b0b7_d7bfd8ba_270b3943_2355ffb4,
        GX_224 = 256'hb70e0cbd_6bb4bf7f_321390b9_4a03c1d3_56c21122_343280d6_115c1d21,
        GY_224 = 256'hbd376388_b5f723fb_4c22dfe6_cd4375a0_5a074764_44d58199_85007e34,
        ROOT_EXPONENT = (P_256 + 1) >> 2;

    reg         p224;
    reg [255:0] u, v, w, qx, qy, t3;
    reg [255:0] point0_x, point0_y, point1_x, point1_y;

    wire       loads, modulo_order, target, doubled, adder_holds_t3;
    wire [1:0] starts, busy, asks, step_done, writes_x3;
    wire [2:0] addend, unit0, unit1;
    wire [5:0] schedule;
    wire [7:0] next_bit;
    wire [15:0] writes0, writes1;
    wire [255:0] left0, right0, result0, t1_0, left1, right1, result1, t1_1;

    wire [7:0]   top_bit = p224 ? 223 : 255;
    wire [255:0] modulus = modulo_order ? (p224 ? N_224 : N_256) : (p224 ? P_224 : P_256);
    wire [255:0] curve_a = p224 ? P_224 - 3 : P_256 - 3;
    wire [255:0] x1 = target ? point1_x : point0_x;
    wire [255:0] y1 = target ? point1_y : point0_y;
    wire [255:0] x2 = addend == OTHER_POINT ? (target ? point0_x : point1_x)
                    : addend == POINT_Q ? qx : addend == POINT_VW ? v : p224 ? GX_224 : GX_256;
    wire [255:0] y2 = addend == OTHER_POINT ? (target ? point0_y : point1_y)
                    : addend == POINT_Q ? qy : addend == POINT_VW ? w : p224 ? GY_224 : GY_256;

    control control (
        .clk(clk), .rst_n(rst_n), .start(start), .op(op), .loads(loads), .done(done), .ok(ok),
        .busy(busy), .starts(starts), .schedule(schedule), .modulo_order(modulo_order),
        .target(target), .doubled(doubled), .addend(addend), .top_bit(top_bit), .next_bit(next_bit),
        .u_bit(u[next_bit]), .v_bit(v[next_bit]), .root_bit(ROOT_EXPONENT[next_bit]),
        .same_x(x1 == x2), .same_y(y1 == y2), .same_parity(y1[0] == y2[0]), .t1_is_zero(t1_0 == 0),
        .point_has_zero(point0_x == 0 || point0_y == 0));

    sequencer adding (
        .clk(clk), .rst_n(rst_n), .start(starts[0]), .schedule(schedule), .busy(busy[0]),
        .x1(x1), .y1(y1), .x2(x2), .y2(y2), .t3(t3), .u(u), .v(v), .w(w),
        .curve_a(curve_a), .curve_b(p224 ? B_224 : B_256), .t1(t1_0),
        .writes(writes0), .writes_x3(writes_x3[0]), .t3_is_taken(1'b0), .holds_t3(adder_holds_t3),
        .asks(asks[0]), .unit(unit0), .left(left0), .right(right0), .done(step_done[0]), .result(result0));

    sequencer doubling (
        .clk(clk), .rst_n(rst_n), .start(starts[1]), .schedule(POINT_DOUBLE), .busy(busy[1]),
        .x1(doubled ? point1_x : point0_x), .y1(doubled ? point1_y : point0_y), .x2(256'd0), .y2(256'd0),
        .t3(t3), .u(256'd0), .v(256'd0), .w(256'd0), .curve_a(curve_a), .curve_b(256'd0), .t1(t1_1),
        .writes(writes1), .writes_x3(writes_x3[1]), .t3_is_taken(adder_holds_t3), .holds_t3(),
        .asks(asks[1]), .unit(unit1), .left(left1), .right(right1), .done(step_done[1]), .result(result1));

    alu alu (
        .clk(clk), .rst_n(rst_n), .top_bit(top_bit), .m(modulus), .asks(asks), .unit0(unit0), .unit1(unit1),
        .left0(left0), .right0(right0), .left1(left1), .right1(right1),
        .done(step_done), .result0(result0), .result1(result1));

    assign x_out = point0_x;
    assign y_out = point0_y;

    always @(posedge clk) begin
        if (loads) begin
            p224 <= p224_in;
            u <= u_in;
            v <= v_in;
            w <= w_in;
            qx <= qx_in;
            qy <= qy_in;
        end
        if (writes0[U]) u <= result0;
        if (writes0[V]) v <= result0;
        if (writes0[T3]) t3 <= result0;
        if (writes1[T3]) t3 <= result1;

        if (writes0[X1] || writes_x3[0]) begin
            if (target) point1_x <= writes_x3[0] ? t1_0 : result0;
            else point0_x <= writes_x3[0] ? t1_0 : result0;
        end
        if (writes0[Y1]) begin
            if (target) point1_y <= result0;
            else point0_y <= result0;
        end
        if (writes_x3[1]) begin
            if (doubled) point1_x <= t1_1;
            else point0_x <= t1_1;
        end
        if (writes1[Y1]) begin
            if (doubled) point1_y <= result1;
            else point0_y <= result1;
        end
    end
endmodule
